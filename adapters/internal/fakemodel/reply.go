package fakemodel

import (
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"strings"
)

// Reply scripts the answer to one request, and works whether or not that streams.
// Its usage counts one token for each word.
type Reply struct {
	// Text is what the model says. A stream sends it a word at a time.
	Text string
	// Feed, if set, supplies more text after Text, and the ending in place of End.
	Feed *Feed
	// End is what happens after the text.
	End Ending
	// FinishReason is "stop" unless it is set.
	FinishReason string
	// Refusal is what the model says when it refuses.
	Refusal string

	// Status, if set, makes the reply an error, with Text as its message.
	Status int
	// RetryAfter is the value of the Retry-After header.
	RetryAfter string
	// Header holds any further headers.
	Header http.Header
	// Raw, if set, is sent as the body just as it is, followed by End.
	Raw string
}

// NoAnswer is the Status of a reply that drops the connection without a word.
const NoAnswer = -1

// Ending is how a reply ends.
type Ending int

// The endings.
const (
	// Finish ends the reply properly.
	Finish Ending = iota
	// BreakOff drops the connection part-way through the body.
	BreakOff
	// Stall sends nothing more until the client leaves or the test ends.
	Stall
)

func (r Reply) write(ctx context.Context, w http.ResponseWriter, request Request) {
	maps.Copy(w.Header(), r.Header)
	if r.RetryAfter != "" {
		w.Header().Set("Retry-After", r.RetryAfter)
	}
	switch {
	case r.Status == NoAnswer:
		panic(http.ErrAbortHandler)
	case r.Raw != "":
		w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
		_, _ = io.WriteString(w, r.Raw)
		r.End.interrupt(ctx, w)
	case r.Status != 0:
		(&apiError{r.Status, "scripted", cmp.Or(r.Text, http.StatusText(r.Status))}).write(w)
	default:
		r.complete(ctx, w, request)
	}
}

func (r Reply) complete(ctx context.Context, w http.ResponseWriter, request Request) {
	out := &completion{w: w, request: request}
	out.begin()
	for word := range strings.SplitAfterSeq(r.Text, " ") {
		out.say(word)
	}
	if r.Feed != nil {
		defer close(r.Feed.done)
		r.End = r.Feed.play(ctx, out.say)
	}
	if r.End == BreakOff && !request.Stream {
		_, _ = io.WriteString(w, `{"choices":[`)
	}
	r.End.interrupt(ctx, w)
	out.finish(cmp.Or(r.FinishReason, "stop"), r.Refusal)
}

// interrupt returns only if e is Finish.
func (e Ending) interrupt(ctx context.Context, w http.ResponseWriter) {
	if e == Finish {
		return
	}
	flush(w)
	if e == Stall {
		<-ctx.Done()
	}
	panic(http.ErrAbortHandler)
}
