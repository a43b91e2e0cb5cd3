//go:build linux

package live

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// An object is a piece of some maker's protocol.
type object = map[string]any

// A move is what the model answers: a call of a tool, or its last words.
type move struct {
	tool, namespace string
	args            object
	text            string // with a tool, its free-form input
}

// A request waits for the model's move.
type request struct {
	body   gjson.Result
	answer chan move
}

// A model passes each request that offers tools to the test, and answers the others itself.
type model struct {
	requests chan *request
	calls    atomic.Int64
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var speak func(id string, mv move) []object
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost:
	case path == "/v1/messages":
		speak = messages
	case path == "/v1/responses":
		speak = responses
	case path == "/v1/chat/completions":
		speak = completions
	case strings.HasSuffix(path, ":streamGenerateContent"):
		speak = candidates
	}
	body, err := io.ReadAll(r.Body)
	if speak == nil || err != nil {
		http.NotFound(w, r)
		return
	}
	mv := move{text: "A title"}
	if req := (&request{gjson.ParseBytes(body), make(chan move, 1)}); req.body.Get("tools.#").Int() > 0 {
		m.requests <- req
		select {
		case mv = <-req.answer:
		case <-r.Context().Done():
			return
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range speak(fmt.Sprintf("call_%d", m.calls.Add(1)), mv) {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func encode(v object) string {
	text, _ := json.Marshal(v) // the tests' own literals always encode
	return string(text)
}

func messages(id string, mv move) []object {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": mv.text}, "end_turn"
	if mv.tool != "" {
		block = object{"type": "tool_use", "id": id, "name": mv.tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": encode(mv.args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responses(id string, mv move) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": mv.text}}}
	if mv.args != nil {
		item = object{"type": "function_call", "call_id": id, "name": mv.tool, "arguments": encode(mv.args)}
	} else if mv.tool != "" {
		item = object{"type": "custom_tool_call", "call_id": id, "name": mv.tool, "input": mv.text}
	}
	if mv.namespace != "" {
		item["namespace"] = mv.namespace
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	}
}

func completions(id string, mv move) []object {
	delta, reason := object{"role": "assistant", "content": mv.text}, "stop"
	if mv.tool != "" {
		call := object{"index": 0, "id": id, "type": "function", "function": object{"name": mv.tool, "arguments": encode(mv.args)}}
		delta, reason = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	return []object{
		{"id": id, "choices": []object{{"index": 0, "delta": delta}}},
		{"id": id, "choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}}},
	}
}

func candidates(_ string, mv move) []object {
	part := object{"text": mv.text}
	if mv.tool != "" {
		part = object{"functionCall": object{"name": mv.tool, "args": mv.args}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}

// turns lists the conversation so far.
func (r *request) turns() []gjson.Result {
	return r.body.Get("[messages,input,contents]|0").Array()
}

func isModels(turn gjson.Result) bool {
	role := turn.Get("role").Str
	return role == "assistant" || role == "model" || strings.HasSuffix(turn.Get("type").Str, "_call")
}

// news is all the text that has come since the model's last move.
func (r *request) news() (text string) {
	for _, turn := range r.turns() {
		if text += words(turn); isModels(turn) {
			text = ""
		}
	}
	return text
}

// opening is all the text before the model's first move.
func (r *request) opening() (text string) {
	for _, turn := range r.turns() {
		if isModels(turn) {
			break
		}
		text += words(turn)
	}
	return text
}

// words joins the strings that a value holds.
func words(v gjson.Result) (text string) {
	if v.Type == gjson.String {
		return v.Str + "\n"
	}
	if v.Type == gjson.JSON {
		v.ForEach(func(_, inner gjson.Result) bool { text += words(inner); return true })
	}
	return text
}
