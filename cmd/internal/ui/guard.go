package ui

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
)

// policy lets the page load only its own files, and turn no string into markup or code.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

const maxRequest = 1 << 20

// A denial is a request that is turned away before any use case sees it.
type denial struct {
	status int
	reason string
}

func (d denial) Error() string { return d.reason }

// guard turns away other sites, and other names for this address, by which a site could pass as the page.
func guard(port int, next http.Handler) http.Handler {
	hosts := []string{fmt.Sprint("127.0.0.1:", port), fmt.Sprint("localhost:", port)}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		if origin := r.Header.Get("Origin"); !slices.Contains(hosts, r.Host) {
			fail(w, denial{http.StatusForbidden, "this page is served only as " + hosts[0]})
		} else if origin != "" && origin != "http://"+r.Host {
			fail(w, denial{http.StatusForbidden, "requests from other sites are refused"})
		} else {
			r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
			next.ServeHTTP(w, r)
		}
	})
}

func (s *server) admit(r *http.Request) (app.Presence, bool) {
	return s.door.Admit(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
}

func (s *server) needKey(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, ok := s.admit(r); ok {
			next.ServeHTTP(w, r)
		} else {
			fail(w, denial{http.StatusUnauthorized, "this needs the key that the link from `machine ui` gives"})
		}
	})
}

// answer sends what f gives as JSON.
func answer[T any](f func(*http.Request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result, err := f(r)
		if err != nil {
			fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		json.NewEncoder(w).Encode(result) // the browser may have gone
	})
}

func fail(w http.ResponseWriter, err error) {
	failure, status := view.FailureOf(err), http.StatusInternalServerError
	if denied, ok := errors.AsType[denial](err); ok {
		failure.Code, status = machine.Refused, denied.status
	} else if failure.Code == machine.Invalid {
		status = http.StatusBadRequest
	} else if failure.Code != machine.Fault {
		status = http.StatusConflict
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(view.Failed{Error: failure})
}

func body[T any](r *http.Request) (given T, err error) {
	err = json.NewDecoder(r.Body).Decode(&given)
	if _, long := errors.AsType[*http.MaxBytesError](err); long {
		return given, app.Invalid("the request is larger than the limit of %d MiB", maxRequest>>20)
	} else if err != nil {
		return given, app.Invalid("the request cannot be read: %v", err)
	}
	return given, nil
}
