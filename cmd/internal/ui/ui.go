// Package ui serves the review page, over app's use cases.
package ui

import (
	"context"
	"embed"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/machine/machine/cmd/internal/app"
)

//go:embed page/*.html page/*.svg page/*.js page/style page/vendor/*.js
var embedded embed.FS

// Options says how to serve.
type Options struct {
	Port     *uint16
	Key      string // the file of an SSH key to sign with, or ""
	ReadOnly bool
	JSON     bool      // give a read-only link as an object
	Stdout   io.Writer // for a read-only link
	Prompts  io.Writer // for what a signer is told
}

type server struct {
	Options
	app   app.App
	ctx   context.Context // ends with the server, and not with a request
	door  *app.Door
	inbox feed
	diffs diffs
}

// Serve shows the link, and answers until ctx ends.
func Serve(ctx context.Context, a app.App, opts Options) error {
	door, err := a.OpenDoor(opts.ReadOnly)
	if err != nil {
		return err
	}
	s := &server{Options: opts, app: a, ctx: ctx, door: door, inbox: feed{watch: a.Watch()}}
	defer s.inbox.watch.Close()
	listener, err := listen(opts.Port, door.Place.State)
	if err != nil {
		return app.Invalid("%v; choose another with --port", err)
	}
	defer listener.Close()
	address := listener.Addr().(*net.TCPAddr)
	if err := door.Invite(opts.Stdout, func(token string) string { return s.invitation(address, token) }); err != nil {
		return err
	}
	web := &http.Server{
		Handler: guard(address.Port, s.routes()), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	web.Shutdown(context.Background()) // a decision that was under way records how far it came
	return err
}

// listen prefers the same port for a store each time, since a browser keeps drafts by port.
func listen(port *uint16, store string) (net.Listener, error) {
	on := func(port uint32) (net.Listener, error) { return net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)) }
	if port != nil {
		return on(uint32(*port))
	} else if listener, err := on(20000 + crc32.ChecksumIEEE([]byte(store))%10000); err == nil {
		return listener, nil
	}
	return on(0)
}

// invitation has the token in the link's fragment, which a browser sends to nobody.
func (s *server) invitation(address net.Addr, token string) string {
	link := fmt.Sprintf("http://%s/#token=%s", address, token)
	if s.ReadOnly && s.JSON {
		return fmt.Sprintf("{\"url\":%q}\n", link)
	} else if s.ReadOnly {
		return link + "\n"
	}
	return "Open this link, which works once. Whoever opens it decides as you, until Ctrl-C.\n\n  " + link + "\n\n"
}

func (s *server) routes() http.Handler {
	page, _ := fs.Sub(embedded, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("POST /api/key", answer(s.trade))
	for pattern, handler := range map[string]http.Handler{
		"GET /api/session":  answer(s.session),
		"GET /api/inbox":    answer(s.inbox.next),
		"GET /api/run":      answer(s.review),
		"GET /api/files":    answer(s.files),
		"GET /api/patch":    answer(s.diffs.patch),
		"GET /api/output":   answer(s.output),
		"GET /api/running":  answer(s.running),
		"GET /api/graph":    answer(s.graph),
		"POST /api/command": answer(s.command),
		"POST /api/decide":  answer(s.decide),
	} {
		mux.Handle(pattern, s.needKey(handler))
	}
	return mux
}
