package chat

import (
	"errors"
	"time"
)

// A platform wraps these errors, or a BusyError, when it knows that a call had
// no effect. After any other error the outcome is unknown and the call may be
// tried again. No error's text holds a token.
var (
	// ErrRefused means that the call can never succeed: the channel is gone, say,
	// or the person takes no direct messages.
	ErrRefused = errors.New("refused by the platform")
	// ErrTooLong means that a message was too large although it seemed to fit.
	ErrTooLong = errors.New("message too long")
	// ErrNoSuchUser means that the platform knows no such account.
	ErrNoSuchUser = errors.New("no such user")
)

// BusyError means that a rate limit turned the call away.
type BusyError struct {
	RetryAfter time.Duration
}

func (e *BusyError) Error() string {
	return "rate limited for " + e.RetryAfter.String()
}
