package setup

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// sumMark starts the part of a line that tells a generated file from an edited one.
const sumMark = "  machine-checksum: "

func checksum(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf(`"%x"`, sum[:8])
}

func seal(head, body string) string { return head + sumMark + checksum(head+body) + "\n" + body }

func unseal(text string) (head, body string) {
	head, rest, _ := strings.Cut(text, sumMark)
	_, body, _ = strings.Cut(rest, "\n")
	return head, body
}

// Sealed heads a source file with a comment that lets [Generated] know it again.
func Sealed(text string) string {
	return seal("// Written by `machine init --harness`. Once it is edited, that leaves it alone.\n//", text)
}

// Generated plans that a file has a text, or with "" that it goes.
// It replaces or removes only one that we generated, and that has not been edited since.
func Generated(path, text string) ([]Change, error) {
	raw, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && text != "" {
		return nil, err
	}
	switch old := strings.ReplaceAll(string(raw), "\r\n", "\n"); {
	case old == text, text == "" && !strings.Contains(old, sumMark):
		return nil, nil
	case old != "" && old != seal(unseal(old)):
		return []Change{{Kept, path, nil}}, nil
	case text == "":
		return []Change{{Removed, path, nil}}, nil
	}
	return []Change{{Written, path, []byte(text)}}, nil
}
