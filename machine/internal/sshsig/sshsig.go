// Package sshsig makes and checks SSH signatures through ssh-keygen, so that
// agents, hardware keys and certificates work as they do for git.
package sshsig

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// namespace keeps a signature made for another purpose from counting here.
const namespace = "machine"

// A Refusal is ssh-keygen saying no, as opposed to not running.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Sign signs message with a private key, or with the agent's key for a public one.
// What ssh-keygen has to say, such as a request to touch a key, goes to prompts.
func Sign(ctx context.Context, key string, message []byte, prompts io.Writer) (string, error) {
	// The message is a file, as ssh-keygen may read a passphrase from its input.
	dir, err := scratch(map[string]string{"message": string(message)})
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "message")
	if _, err := keygen(ctx, nil, prompts, "sign", "-q", "-f", key, "-n", namespace, file); err != nil {
		return "", err
	}
	signature, err := os.ReadFile(file + ".sig")
	return string(signature), err
}

// Verify returns the names under which the allowed-signers lines accept signature of message at a time.
// There is at least one, or else an error.
func Verify(ctx context.Context, allowed []string, at time.Time, message []byte, signature string) ([]string, error) {
	dir, err := scratch(map[string]string{"signature": signature})
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	list := filepath.Join(dir, "approvers")
	files := []string{"-f", list, "-s", filepath.Join(dir, "signature"), "-Overify-time=" + at.UTC().Format("20060102150405Z")}
	refusal := Refusal("its key is not an approver's at " + at.UTC().Format(time.RFC3339))
	var signers []string
	// The search for names ends at the first line with the key, even one for another namespace.
	for _, line := range allowed {
		if err := os.WriteFile(list, []byte(line+"\n"), 0o600); err != nil {
			return nil, err
		}
		names, err := keygen(ctx, nil, io.Discard, "find-principals", files...)
		if _, no := errors.AsType[Refusal](err); err != nil && !no {
			return nil, err
		}
		for name := range strings.Lines(names) {
			name = strings.TrimSpace(name)
			_, err := keygen(ctx, message, io.Discard, "verify", append([]string{"-n", namespace, "-I", name}, files...)...)
			if why, no := errors.AsType[Refusal](err); no {
				refusal = Refusal(fmt.Sprintf("it is by %s, but not for this decision (%s)", name, why))
			} else if err != nil {
				return nil, err
			} else {
				signers = append(signers, name)
			}
		}
	}
	if signers == nil {
		return nil, refusal
	}
	return signers, nil
}

func scratch(files map[string]string) (string, error) {
	dir, err := os.MkdirTemp("", "machine-signature-")
	for name, text := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
		}
	}
	if err != nil {
		os.RemoveAll(dir)
	}
	return dir, err
}

func keygen(ctx context.Context, stdin []byte, stderr io.Writer, verb string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "ssh-keygen", append([]string{"-Y", verb}, args...)...)
	var said strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), io.MultiWriter(&said, stderr)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		last := strings.TrimSpace(said.String())
		last = last[strings.LastIndexByte(last, '\n')+1:]
		return "", Refusal("ssh-keygen: " + cmp.Or(last, err.Error()))
	} else if err != nil {
		return "", fmt.Errorf("signatures need ssh-keygen from OpenSSH 9.1 or later: %w", err)
	}
	return string(out), nil
}
