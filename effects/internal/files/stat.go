package files

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/machine/machine/machine"
)

type statWith struct {
	Paths []string `json:"paths"`
	Dir   string   `json:"dir"`
}

type statOut struct {
	Files   []fileEntry `json:"files"`
	Present []string    `json:"present"`
	Missing []string    `json:"missing"`
	Digest  string      `json:"digest"`
}

type fileEntry struct {
	Path     string `json:"path"`
	Exists   bool   `json:"exists"`
	Kind     string `json:"kind"`
	Size     int64  `json:"size"`
	Blank    bool   `json:"blank"`
	Hash     string `json:"hash"`
	Modified int64  `json:"modified"`
}

func fileStat(_ context.Context, req machine.Request, with statWith) (statOut, error) {
	req.Dir = req.Path(with.Dir)
	out := statOut{Files: []fileEntry{}, Present: []string{}, Missing: []string{}}
	digest := sha256.New()
	for _, name := range with.Paths {
		e, err := statEntry(req.Path(name), name)
		if err == nil {
			err = e.readContent(req.Path(name))
		}
		if err != nil {
			return out, err
		}
		out.Files = append(out.Files, e)
		if e.Exists {
			out.Present = append(out.Present, name)
		} else {
			out.Missing = append(out.Missing, name)
		}
		fmt.Fprintf(digest, "%q %s %s\n", name, e.Kind, e.Hash)
	}
	out.Digest = fmt.Sprintf("%x", digest.Sum(nil))
	return out, nil
}

// statEntry describes path without reading it.
func statEntry(path, name string) (fileEntry, error) {
	e := fileEntry{Path: name, Kind: "none"}
	info, err := os.Stat(path)
	if err != nil {
		info, err = os.Lstat(path)
	}
	if isAbsent(err) {
		return e, nil
	} else if err != nil {
		return e, err
	}
	e.Exists, e.Kind, e.Modified = true, "other", info.ModTime().Unix()
	if info.IsDir() {
		e.Kind = "dir"
	} else if info.Mode().IsRegular() {
		e.Kind, e.Size = "file", info.Size()
	}
	return e, nil
}

// readContent fills in Hash and Blank.
func (e *fileEntry) readContent(path string) error {
	if e.Kind != "file" {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	hash, buf := sha256.New(), make([]byte, min(e.Size+1, 64<<10))
	e.Blank = true
	for err == nil {
		var n int
		n, err = f.Read(buf)
		hash.Write(buf[:n])
		// Byte order marks and NULs are what else a blank file holds in UTF-8 or UTF-16.
		e.Blank = e.Blank && len(bytes.Trim(buf[:n], " \t\r\n\x00\ufeff\ufffd")) == 0
	}
	if err != io.EOF {
		return err
	}
	e.Hash = fmt.Sprintf("%x", hash.Sum(nil))
	return nil
}
