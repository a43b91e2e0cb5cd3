package browser

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
)

// ask sends a request such as "GET /api/inbox". Headers come as names and values.
func (w *world) ask(s *server, request, body string, headers ...string) (*http.Response, string) {
	w.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequest(method, s.base+path, strings.NewReader(body))
	if err != nil {
		w.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		w.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response, string(text)
}

func (w *world) want(code int, s *server, request, body string, headers ...string) string {
	w.Helper()
	response, text := w.ask(s, request, body, headers...)
	if response.StatusCode != code {
		w.Fatalf("%s with %q gives %s, not %d: %s", request, headers, response.Status, code, text)
	}
	return text
}

// bearer trades the server's token.
func (w *world) bearer(s *server) string {
	var key string
	json.Unmarshal([]byte(w.want(200, s, "POST /api/key", `"`+s.token+`"`)), &key)
	return "Bearer " + key
}

func approval(run string, seq int) string {
	return fmt.Sprintf(`{"run": %q, "kind": "approve", "seq": %d}`, run, seq)
}

func TestOnlyTheKeyGetsIn(t *testing.T) {
	w := newWorld(t)
	w.sh("fix T1")
	s, approve := w.serve(), approval("T1", w.status("T1").Seq)

	w.want(401, s, "POST /api/key", `"guess"`)
	w.want(401, s, "POST /api/key", `""`)
	w.want(403, s, "POST /api/key", `"`+s.token+`"`, "Host", "rebound.example")
	key := w.bearer(s)
	w.wantText(w.want(401, s, "POST /api/key", `"`+s.token+`"`), "has been used")

	port := s.base[strings.LastIndex(s.base, ":"):]
	for _, request := range []string{
		"GET /api/session", "GET /api/inbox", "GET /api/run?run=T1", "GET /api/files?run=T1", "GET /api/patch", "GET /api/output?run=T1",
		"GET /api/running?run=T1", "GET /api/graph?run=T1", "POST /api/command", "POST /api/decide",
	} {
		w.want(401, s, request, approve)
		w.want(401, s, request, approve, "Authorization", "Bearer "+s.token)
		w.want(401, s, request, approve, "Cookie", "key="+strings.TrimPrefix(key, "Bearer "))
		w.want(403, s, request, approve, "Authorization", key, "Host", "rebound.example"+port)
		w.want(403, s, request, approve, "Authorization", key, "Origin", "http://127.0.0.1:1")
		w.want(403, s, request, approve, "Authorization", key, "Origin", "null")
	}
	w.want(403, s, "GET /", "", "Host", "rebound.example"+port)
	w.wantState("T1", "landing")

	page, _ := w.ask(s, "GET /", "")
	w.wantText(page.Header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for")
	if printed, _ := os.ReadFile(s.printed); len(printed) > 0 || len(page.Cookies()) > 0 {
		t.Errorf("it printed %q beside the terminal, and set the cookies %v", printed, page.Cookies())
	}

	// Even with the key, only a decision can be sent, and only on what was shown.
	w.want(400, s, "POST /api/decide", strings.Replace(approve, "approve", "migrate", 1), "Authorization", key)
	w.want(400, s, "POST /api/decide", "{", "Authorization", key)
	w.want(400, s, "GET /api/patch?from=HEAD&to=task/T1&file=0", "", "Authorization", key)
	w.wantText(w.want(409, s, "POST /api/decide", `{"run": "T1", "kind": "approve"}`, "Authorization", key), `"stale"`)
	w.wantText(w.want(409, s, "POST /api/decide", strings.Replace(approve, "{", `{"head": "other", `, 1), "Authorization", key), "taken its id")
	w.want(200, s, "POST /api/decide", approve, "Authorization", key, "Origin", s.base)
	w.wantState("T1", "landed")
}

func TestReadOnlyKeyDecidesNothing(t *testing.T) {
	w := newWorld(t)
	w.sh("fix T1")
	s := w.serveReadOnly()
	key := w.bearer(s)
	w.wantText(w.want(200, s, "GET /api/run?run=T1", "", "Authorization", key), "Land T1 on main")
	for _, kind := range []string{"approve", "reject"} {
		decision := strings.Replace(approval("T1", w.status("T1").Seq), "approve", kind, 1)
		w.wantText(w.want(403, s, "POST /api/decide", decision, "Authorization", key), "can decide nothing")
	}
	w.wantState("T1", "landing")
}

func TestPort(t *testing.T) {
	w := newWorld(t)
	first, second := w.serve(), w.serve()
	port := first.base[strings.LastIndex(first.base, ":")+1:]
	w.wantText(w.sh(`machine ui --read-only --port "$1" 2>&1 || echo "exit $?"`, port), "address already in use", "--port", "exit 2")
	if stop(first.Cmd); first.ProcessState.ExitCode() != 0 || second.base == first.base {
		t.Errorf("it ends with %v, and the second is at %s too", first.ProcessState, second.base)
	}
	w.want(401, w.serve("--port", port), "POST /api/key", `"`+first.token+`"`)
	w.want(200, first, "GET /", "")
}
