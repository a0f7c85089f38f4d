package playground

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// driver stands in for the page.
type driver struct {
	t        *testing.T
	platform *Platform
	handler  http.Handler
	started  bool
	thread   string
}

func newPlatform() *Platform {
	return New([]Person{{Email: "ana@example.com"}, {Email: "ben@example.com"}, {Email: "cy@example.com"}}, nil)
}

func newDriver(t *testing.T) *driver { return &driver{t: t, platform: newPlatform()} }

func (d *driver) Listen(bot chat.Handler) {
	d.handler = d.platform.Handler(bot, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
}

func (d *driver) WaitFor(description string, condition func() bool) {
	d.t.Helper()
	for deadline := time.After(30 * time.Second); ; {
		outdated := d.platform.since(0).outdated
		if condition() {
			return
		}
		select {
		case <-outdated:
		case <-deadline:
			d.t.Fatalf("waited in vain for %s", description)
		}
	}
}

// shown returns those of the bot's messages that match.
func (d *driver) shown(matches func(message) bool) []message {
	return slices.DeleteFunc(d.platform.since(0).Messages, func(m message) bool { return m.Removed || m.Author != "" || !matches(m) })
}

func (d *driver) serve(request *http.Request) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	d.handler.ServeHTTP(recorder, request)
	return recorder
}

func post[Body any](d *driver, path string, body Body) *httptest.ResponseRecorder {
	encoded, err := json.Marshal(body)
	if err != nil {
		d.t.Fatal(err)
	}
	return d.serve(httptest.NewRequest(http.MethodPost, "http://localhost"+path, bytes.NewReader(encoded)))
}

func call[Answer, Body any](d *driver, path string, body Body) (answer Answer) {
	d.t.Helper()
	if got := post(d, path, body); got.Code != http.StatusOK || json.Unmarshal(got.Body.Bytes(), &answer) != nil {
		d.t.Fatalf("%s answered %d: %s", path, got.Code, got.Body)
	}
	return answer
}

// listener is a bot that keeps the events that it hears, and answers clicks with a refusal.
type listener struct {
	chat.Handler
	events []chat.Event
}

func (l *listener) Hear(_ context.Context, event chat.Event) error {
	l.events = append(l.events, event)
	return nil
}

func (*listener) Click(context.Context, chat.Click) chat.Response {
	return chat.Response{Private: "Not you"}
}

func listening(t *testing.T) (*driver, *listener) {
	d, bot := newDriver(t), &listener{}
	d.Listen(bot)
	return d, bot
}
