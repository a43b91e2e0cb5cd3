package ui

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/review"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/diagram"
)

// page/types.d.ts has the same shapes for the browser.

func (s *server) trade(r *http.Request) (string, error) {
	token, err := body[string](r)
	if err != nil {
		return "", err
	}
	if key, ok := s.door.Trade(token); ok {
		return key, nil
	}
	return "", denial{http.StatusUnauthorized, "this link has been used, or is from an earlier `machine ui`"}
}

type session struct {
	Root    string `json:"root"`
	Decides bool   `json:"decides"`
	Signs   bool   `json:"signs"`
}

func (s *server) session(r *http.Request) (session, error) {
	presence, _ := s.admit(r)
	return session{cmp.Or(s.door.Place.Root, s.app.Dir), presence != nil, s.Key != ""}, nil
}

func (s *server) review(r *http.Request) (*view.Review, error) {
	return s.app.Review(r.FormValue("run"))
}

func (s *server) running(r *http.Request) (*review.Live, error) {
	return s.app.Running(r.FormValue("run"))
}

func (s *server) graph(r *http.Request) (*diagram.Diagram, error) {
	return s.app.Diagram(r.FormValue("run"))
}

func (s *server) output(r *http.Request) (string, error) {
	seq, _ := strconv.Atoi(r.FormValue("seq")) // no check is at 0
	return s.app.Output(r.FormValue("run"), seq)
}

func (s *server) files(r *http.Request) (*review.Comparison, error) {
	var seq *int
	if n, absent := strconv.Atoi(r.FormValue("seq")); absent == nil {
		seq = &n
	}
	c, err := s.app.Compare(r.Context(), r.FormValue("run"), seq, r.FormValue("since") == "review")
	if err == nil {
		s.diffs.keep(c)
	}
	return c, err
}

// A decision is about a run as the page showed it.
type decision struct {
	Run  string            `json:"run"`
	Kind machine.InputKind `json:"kind"`
	Seq  int               `json:"seq"`
	Head string            `json:"head"`
	Data json.RawMessage   `json:"data"`
}

func (s *server) command(r *http.Request) (string, error) {
	d, err := body[decision](r)
	if err != nil {
		return "", err
	}
	return s.app.DecisionCommand(r.Context(), d.Run, d.Kind, d.Data, app.Authority{Seq: &d.Seq, Head: d.Head})
}

// decide goes on if the tab is closed, since a landing may be under way.
func (s *server) decide(r *http.Request) (*view.Run, error) {
	presence, _ := s.admit(r)
	if presence == nil {
		return nil, denial{http.StatusForbidden, "this key is from `machine ui --read-only`, and can decide nothing"}
	}
	d, err := body[decision](r)
	if err != nil {
		return nil, err
	}
	by := app.Authority{Presence: presence, Key: s.Key, Prompts: s.Prompts, Seq: &d.Seq, Head: d.Head}
	return s.app.DecideShown(s.ctx, d.Run, d.Kind, d.Data, by)
}
