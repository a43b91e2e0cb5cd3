package ui

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/view"
)

const lookEvery = 200 * time.Millisecond

// A feed gives each page the inbox whenever that differs from the one it has.
type feed struct {
	watch  *app.Watch
	mu     sync.Mutex
	read   *view.Inbox
	latest edition
}

type edition struct {
	Version string          `json:"version"`
	Inbox   json.RawMessage `json:"inbox"`
}

// next answers as soon as there is a version other than the request's.
func (f *feed) next(r *http.Request) (edition, error) {
	for {
		if latest, err := f.look(); err != nil || latest.Version != r.FormValue("after") {
			return latest, err
		}
		select {
		case <-r.Context().Done():
			return edition{}, denial{http.StatusServiceUnavailable, "`machine ui` has stopped"}
		case <-time.After(lookEvery):
		}
	}
}

func (f *feed) look() (edition, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	inbox, err := f.watch.Inbox()
	if err != nil || inbox == f.read {
		return f.latest, err
	}
	encoded, err := json.Marshal(inbox)
	f.read, f.latest = inbox, edition{fmt.Sprintf("%.8x", sha256.Sum256(encoded)), encoded}
	return f.latest, err
}
