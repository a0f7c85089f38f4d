package discord

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/bobbin/bobbin/bot/chat"
)

// recorder is a chat.Handler that keeps what it is given.
type recorder struct {
	t        *testing.T
	events   chan chat.Event
	clicks   chan chat.Click
	commands chan chat.Command

	// The hooks are set before listening, and may be nil.
	onHear     func(context.Context, chat.Event) error
	onClick    func(chat.Click) chat.Response
	onComplete func(chat.Origin, string) []string
	response   chat.Response
}

func newRecorder(t *testing.T) *recorder {
	const room = 256
	return &recorder{t: t, events: make(chan chat.Event, room), clicks: make(chan chat.Click, room), commands: make(chan chat.Command, room)}
}

func (r *recorder) Hear(ctx context.Context, event chat.Event) error {
	if r.onHear != nil {
		if err := r.onHear(ctx, event); err != nil {
			return err
		}
	}
	r.events <- event
	return nil
}

func (r *recorder) Click(_ context.Context, click chat.Click) chat.Response {
	r.clicks <- click
	if r.onClick != nil {
		return r.onClick(click)
	}
	return r.response
}

func (r *recorder) Command(_ context.Context, command chat.Command) chat.Response {
	r.commands <- command
	return r.response
}

func (r *recorder) Complete(_ context.Context, from chat.Origin, typed string) []string {
	return r.onComplete(from, typed)
}

func (r *recorder) event() chat.Event {
	r.t.Helper()
	return next(r.t, r.events)
}

func (r *recorder) click() chat.Click {
	r.t.Helper()
	return next(r.t, r.clicks)
}

// journal is a log that can be waited on.
type journal struct {
	mu      sync.Mutex
	text    strings.Builder
	written chan struct{}
}

func (j *journal) Write(line []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	select {
	case j.written <- struct{}{}:
	default:
	}
	return j.text.Write(line)
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}

func (f *fixture) waitLogged(text string) {
	f.t.Helper()
	for !strings.Contains(f.logged.String(), text) {
		next(f.t, f.logged.written)
	}
}
