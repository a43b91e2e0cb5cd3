package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxLine = 16 << 20

// transport answers a line that is no message itself, since the SDK would end the session, and so any step that is running.
func transport(in io.Reader, out io.Writer) sdk.Transport {
	messages, pass := io.Pipe()
	replies := &sharedWriter{w: out}
	go func() { pass.CloseWithError(screen(bufio.NewReader(in), pass, replies)) }()
	return &sdk.IOTransport{Reader: messages, Writer: replies, MaxLineLength: -1}
}

func screen(in *bufio.Reader, pass, replies io.Writer) error {
	for {
		line, ended := readLine(in)
		var err error
		if fault := judge(line); fault != nil {
			err = json.NewEncoder(replies).Encode(refusal{Version: "2.0", Error: fault})
		} else if line = bytes.TrimSpace(line); len(line) > 0 {
			_, err = pass.Write(append(line, '\n'))
		}
		if err != nil {
			return err
		} else if ended != nil {
			return ended
		}
	}
}

// readLine keeps only enough of a long line to show that it is too long.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for more := true; more && err == nil; {
		var part []byte
		if part, more, err = in.ReadLine(); len(line) <= maxLine {
			line = append(line, part...)
		}
	}
	return line, err
}

func judge(line []byte) *jsonrpc.Error {
	switch {
	case len(line) > maxLine:
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("the line is longer than the limit of %d MiB", maxLine>>20)}
	case len(bytes.TrimSpace(line)) == 0:
		return nil
	}
	if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON: " + err.Error()}
	} else if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the line is not one JSON-RPC message"}
	}
	return nil
}

// A refusal has the id null, which the SDK's own response cannot.
type refusal struct {
	Version string         `json:"jsonrpc"`
	ID      *int           `json:"id"`
	Error   *jsonrpc.Error `json:"error"`
}

// A sharedWriter keeps its writes apart, and does not close what it writes to.
type sharedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (s *sharedWriter) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.w.Write(p)
}

func (*sharedWriter) Close() error { return nil }
