package discord

import (
	"context"
	"errors"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// A brief retry ends after so many attempts, or before a wait would take it past so long.
const (
	briefAttempts = 5
	briefTime     = 15 * time.Second
)

// doubled is a wait after so many earlier ones.
func doubled(first time.Duration, earlier int) time.Duration { return first << min(earlier, 6) }

// pause is the wait after a failure that followed so many others.
func (p *Platform) pause(err error, earlier int) time.Duration {
	if busy, ok := errors.AsType[*chat.BusyError](err); ok {
		return busy.RetryAfter
	}
	return doubled(p.pace.retry, min(earlier, 3))
}

// briefly outlasts a hiccup of Discord's, and returns the error of its last attempt.
func (p *Platform) briefly(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(briefTime)
	for attempt := 1; ; attempt++ {
		err := try()
		if err == nil || isRefusal(err) || rejectsToken(err) || attempt == briefAttempts {
			return err
		}
		if wait := p.pause(err, attempt-1); wait > time.Until(deadline) || !sleep(ctx, wait) {
			return err
		}
	}
}

// fetch is a GET that is retried briefly.
func (p *Platform) fetch(ctx context.Context, endpoint string, into any) error {
	return p.briefly(ctx, func() error { return p.api.get(ctx, endpoint, into) })
}

// insist tries until it succeeds or is refused, and reports whether either came
// before the context's end. It is for work that nobody else would try again.
func (p *Platform) insist(ctx context.Context, doing string, try func() error) bool {
	for failures := 0; ; failures++ {
		err := try()
		switch {
		case err == nil:
			return true
		case ctx.Err() != nil:
			return false
		case errors.Is(err, chat.ErrRefused):
			p.log.Error(doing+" failed for good", "error", err)
			return true
		}
		wait := p.pause(err, failures)
		p.log.Warn(doing+" failed and will be tried again", "error", err, "retry_in", wait)
		if !sleep(ctx, wait) {
			return false
		}
	}
}
