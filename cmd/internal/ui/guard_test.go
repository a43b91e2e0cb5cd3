package ui

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestLargeRequestNamesTheLimit(t *testing.T) {
	text := strings.NewReader(`"` + strings.Repeat("x", maxRequest) + `"`)
	reply := httptest.NewRecorder()
	guard(80, answer(body[string])).ServeHTTP(reply, httptest.NewRequest("POST", "http://localhost:80/", text))
	if reply.Code != http.StatusBadRequest || !strings.Contains(reply.Body.String(), "limit of 1 MiB") {
		t.Errorf("%d %.200s", reply.Code, reply.Body)
	}
}
