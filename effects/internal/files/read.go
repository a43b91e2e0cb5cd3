package files

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/machine"
)

// maxTextSize bounds what a reader puts in the journal.
const maxTextSize = 4 << 20

// Found is what every reader reports, so that a spec can branch on a file that it cannot use.
type Found struct {
	OK      bool   `json:"ok"`
	Exists  bool   `json:"exists"`
	Problem string `json:"problem"`
	Hash    string `json:"hash"`
}

// Fail records why the file called name cannot be used.
func (f *Found) Fail(name string, err error) { f.OK, f.Problem = false, problem(name, err) }

func problem(name string, err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Sprintf("%s: %v", name, err)
}

type readWith struct {
	Path string `json:"path"`
}

// A TextFile is the result of reading one.
type TextFile struct {
	Found
	Text string `json:"text"`
}

func fileRead(_ context.Context, req machine.Request, with readWith) (TextFile, error) {
	return ReadText(req, with.Path), nil
}

// ReadText reads a file that an effect names.
func ReadText(req machine.Request, name string) (out TextFile) {
	path := req.Path(name)
	info, err := os.Stat(path)
	out.Exists = !isAbsent(err)
	var data []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("not a regular file")
	case info.Size() > maxTextSize:
		err = fmt.Errorf("larger than %d MiB", maxTextSize>>20)
	default:
		data, err = os.ReadFile(path)
	}
	if err == nil {
		out.Hash = fmt.Sprintf("%x", sha256.Sum256(data))
		out.Text, err = document.Text(data)
	}
	if out.OK = true; err != nil {
		out.Fail(name, err)
	}
	return out
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}
