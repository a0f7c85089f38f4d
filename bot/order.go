package bot

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/bobbin/bobbin/engine"
)

// The errors of Cancel and Resume, besides the store's.
var (
	ErrEnded        = errors.New("the run has already ended")
	ErrNotResumable = errors.New("only a run in the nodes format that has failed or was cancelled can be resumed")
)

// order is an operator's wish to cancel a run, or to resume it.
type order struct {
	Run    string `json:"run"`
	Resume bool   `json:"resume,omitempty"`
	// Attempt is that of the run when the order was given, so that two orders resume it once.
	Attempt int `json:"attempt,omitempty"`
}

// Cancel stores an order to cancel a run. The caller has checked who gives it, and can
// give the function that it gets to AwaitRun.
func (b *Bot) Cancel(ctx context.Context, id string) (done func(*engine.Run) bool, _ error) {
	status, err := b.runs.Status(ctx, id)
	if err != nil {
		return nil, err
	} else if status.Ended() {
		return nil, ErrEnded
	}
	return func(run *engine.Run) bool { return run.Status.Ended() }, b.give(ctx, order{Run: id})
}

// Resume is like Cancel, for an order to resume a run.
func (b *Bot) Resume(ctx context.Context, id string) (done func(*engine.Run) bool, _ error) {
	before, err := b.ReadRun(ctx, id)
	if err != nil {
		return nil, err
	} else if !before.Resumable() {
		return nil, ErrNotResumable
	}
	done = func(run *engine.Run) bool { return !run.EndedAt.Equal(before.EndedAt) }
	return done, b.give(ctx, order{Run: id, Resume: true, Attempt: before.LastWait})
}

func (b *Bot) give(ctx context.Context, o order) error {
	_, err := b.accept(ctx, conversationOf(o.Run), mail{Order: &o}, rand.Text())
	return err
}

func (w *worker) obey(o *order) {
	if t := w.turn(o.Run); t != nil && !o.Resume {
		w.advance(t, engine.Cancel{})
	} else if record := w.resumable(o.Run, o.Attempt); record != nil && o.Resume {
		w.resume(record)
	}
}
