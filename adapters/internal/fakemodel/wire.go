package fakemodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// response is a whole completion, or one chunk of a stream.
type response struct {
	ID      string   `json:"id"`
	Object  string   `json:"object"`
	Created int64    `json:"created"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
	Usage   *usage   `json:"usage,omitempty"`
}

type choice struct {
	Index        int       `json:"index"`
	Message      *message  `json:"message,omitempty"`
	Delta        *message  `json:"delta,omitempty"`
	LogProbs     *logProbs `json:"logprobs,omitempty"`
	FinishReason *string   `json:"finish_reason"`
}

type message struct {
	Role      string     `json:"role,omitempty"`
	Content   *string    `json:"content,omitempty"`
	Refusal   string     `json:"refusal,omitempty"`
	ToolCalls []callBody `json:"tool_calls,omitempty"`
}

type usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	TotalTokens      int `json:"total_tokens"`
}

// completion writes a reply in the form that its request asked for. A write
// fails only when the client has gone, which is for the test to judge.
type completion struct {
	w       http.ResponseWriter
	request Request
	model   string
	text    strings.Builder
	calls   []callBody
	odds    *logProbs
}

func (c *completion) begin() {
	if !c.request.Stream {
		c.w.Header().Set("Content-Type", "application/json")
		return
	}
	c.w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	c.chunk(nil, choice{Delta: &message{Role: "assistant", Content: new("")}})
}

func (c *completion) say(piece string) {
	c.text.WriteString(piece)
	if c.request.Stream && piece != "" {
		c.chunk(nil, choice{Delta: &message{Content: &piece}})
	}
}

func (c *completion) finish(reason, refusal string) {
	if !c.request.Stream {
		whole := &message{Role: "assistant", Content: new(c.text.String()), Refusal: refusal, ToolCalls: c.calls}
		if c.text.Len() == 0 && len(c.calls) > 0 {
			whole.Content = nil
		}
		_, _ = c.w.Write(c.encode("chat.completion", c.usage(), choice{Message: whole, LogProbs: c.odds, FinishReason: &reason}))
		return
	}
	if refusal != "" {
		c.chunk(nil, choice{Delta: &message{Refusal: refusal}})
	}
	c.chunk(nil, choice{Delta: &message{}, FinishReason: &reason})
	if c.request.IncludeUsage {
		c.chunk(c.usage())
	}
	c.event([]byte("[DONE]"))
}

func (c *completion) usage() *usage {
	u := usage{CompletionTokens: len(strings.Fields(c.text.String()))}
	for _, m := range c.request.Messages {
		u.PromptTokens += len(strings.Fields(m.Text))
	}
	u.TotalTokens = u.PromptTokens + u.CompletionTokens
	return &u
}

func (c *completion) chunk(u *usage, choices ...choice) {
	c.event(c.encode("chat.completion.chunk", u, choices...))
}

func (c *completion) event(data []byte) {
	_, _ = fmt.Fprintf(c.w, "data: %s\n\n", data)
	flush(c.w)
}

func (c *completion) encode(object string, u *usage, choices ...choice) []byte {
	data, _ := json.Marshal(response{ // these types always marshal
		ID: "chatcmpl-fake", Object: object, Created: time.Now().Unix(), Model: c.model,
		Choices: append([]choice{}, choices...), Usage: u,
	})
	return data
}

func flush(w http.ResponseWriter) { _ = http.NewResponseController(w).Flush() }

// apiError is an answer other than a completion.
type apiError struct {
	status        int
	code, message string
}

func (e *apiError) write(w http.ResponseWriter) {
	kind := "invalid_request_error"
	if e.status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(e.status)
	_ = json.NewEncoder(w).Encode(map[string]map[string]string{"error": {"message": e.message, "type": kind, "code": e.code}})
}
