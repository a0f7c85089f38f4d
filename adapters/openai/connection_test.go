package openai_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/bobbin/bobbin/adapters/openai"
)

// A server may close an idle connection just as the next request is sent on it.
func TestAConnectionClosedAsIdleFailsNoCall(t *testing.T) {
	const choices = `{"choices":[{"message":{"content":"Hi"},"delta":{"content":"Hi"},"finish_reason":"stop"}]}`
	for stream, reply := range map[bool]string{false: choices, true: "data: " + choices + "\n\n"} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, _ = io.Copy(io.Discard, r.Body); requests.Add(1) == 2 {
				panic(http.ErrAbortHandler)
			}
			fmt.Fprint(w, reply)
		}))
		t.Cleanup(server.Close)
		model := openai.New(openai.Options{Model: "any", BaseURL: server.URL})
		for call := range 2 {
			if got, err := model.Complete(t.Context(), hello(stream), nil); err != nil || got.Text != "Hi" {
				t.Errorf("call %d, stream %v: got %q, %v", call, stream, got.Text, err)
			}
		}
	}
}
