package bot

import (
	"context"
	"errors"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// ReadRun returns a run as it stands, or store.ErrNotFound.
func (b *Bot) ReadRun(ctx context.Context, run string) (*engine.Run, error) {
	id, ok := parseRunID(run)
	if !ok {
		return nil, store.ErrNotFound
	}
	state, err := b.store.PeekAll(ctx, id)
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
	return b.archived(ctx, id, run)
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

// statusOf returns a run's status, or store.ErrNotFound.
func (b *Bot) statusOf(ctx context.Context, id string) (engine.Status, error) {
	t, err := b.peek(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		t = &turn{}
		t.Run, err = b.ReadRun(ctx, id)
	}
	if err != nil {
		return "", err
	}
	return t.Run.Status, nil
}

// peek reads the head of a run that has not ended, or gives store.ErrNotFound.
func (b *Bot) peek(ctx context.Context, run string) (*turn, error) {
	id, _ := parseRunID(run)
	data, err := b.store.Peek(ctx, id, turnField+serialOf(run))
	if err != nil {
		return nil, err
	}
	return decode[turn](data)
}
