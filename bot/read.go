package bot

import (
	"context"
	"errors"
	"time"

	"github.com/bobbin/bobbin/bot/internal/stored"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// ReadRun returns a run as it stands, or store.ErrNotFound.
func (b *Bot) ReadRun(ctx context.Context, run string) (*engine.Run, error) {
	return b.runs.whole(ctx, run)
}

// AwaitRun is ReadRun once the run is as wanted, or once patience has run out.
func (b *Bot) AwaitRun(ctx context.Context, id string, patience time.Duration, wanted func(*engine.Run) bool) (*engine.Run, error) {
	const firstPause, longestPause = 5 * time.Millisecond, 500 * time.Millisecond
	deadline := time.Now().Add(patience)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		run, err := b.ReadRun(ctx, id)
		if err != nil || wanted(run) || !time.Now().Before(deadline) {
			return run, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return run, nil
		}
	}
}

// runReader reads runs without a lease. Each method gives store.ErrNotFound for no such run.
type runReader struct{ store store.Store }

// whole reads a run with all its steps, whether or not it has ended.
func (r runReader) whole(ctx context.Context, run string) (*engine.Run, error) {
	if !isRunID(run) {
		return nil, store.ErrNotFound
	}
	id := conversationOf(run)
	state, err := r.store.PeekAll(ctx, id)
	if err != nil {
		return nil, err
	}
	c, err := loadConversation(store.Snapshot{Conversation: id, State: state})
	if err != nil {
		return nil, err
	}
	if t := c.turn(run); t != nil {
		return t.Run, nil
	}
	return r.archived(ctx, run)
}

// archived reads a run that has ended.
func (r runReader) archived(ctx context.Context, run string) (*engine.Run, error) {
	record, err := stored.Get[archivedRun](ctx, r.store, archiveKey(run))
	if err != nil {
		return nil, err
	}
	return record.Run, nil
}

// turn reads a turn without the parts that have fields of their own.
func (r runReader) turn(ctx context.Context, run string) (*turn, error) {
	data, err := r.store.Peek(ctx, conversationOf(run), turnField+serialOf(run))
	if err != nil {
		return nil, err
	}
	return stored.Decode[turn](data)
}

// Open implements ledger.Runs and desk.Runs.
func (r runReader) Open(ctx context.Context, run string) (*engine.Run, error) {
	t, err := r.turn(ctx, run)
	if err != nil {
		return nil, err
	}
	return t.Run, nil
}

// Status implements ledger.Runs.
func (r runReader) Status(ctx context.Context, id string) (engine.Status, error) {
	run, err := r.Open(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		run, err = r.whole(ctx, id)
	}
	if err != nil {
		return "", err
	}
	return run.Status, nil
}
