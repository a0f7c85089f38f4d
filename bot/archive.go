package bot

import (
	"context"
	"slices"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// How long things are kept once nothing waits on them.
const (
	runLifetime          = 30 * 24 * time.Hour
	conversationLifetime = 90 * 24 * time.Hour
)

// archivedRun is the record of a run that has ended.
type archivedRun struct {
	stamp
	Run *engine.Run `json:"run"`
}

// archive writes a run's record with the next commit.
func (c *conversation) archive(run *engine.Run) {
	record := store.Record{Key: archiveKey(c.id, run.ID), Value: encode(archivedRun{stamp: current, Run: run}), TTL: runLifetime}
	c.pending.Records = append(slices.DeleteFunc(c.pending.Records, func(r store.Record) bool { return r.Key == record.Key }), record)
}

// archived reads the record of a run that has ended.
func (b *Bot) archived(ctx context.Context, id store.Conversation, run string) (*engine.Run, error) {
	record, err := get[archivedRun](ctx, b.store, archiveKey(id, run))
	if err != nil {
		return nil, err
	}
	return record.Run, nil
}

// warn adds a warning to a run's record, whether or not the run has ended.
func (w *worker) warn(id, warning string) {
	if t := w.turn(id); t != nil {
		t.Run.Warnings, t.changed = appendNew(t.Run.Warnings, warning), true
	} else if run, err := w.bot.archived(w.ctx, w.id, id); err == nil {
		run.Warnings = appendNew(run.Warnings, warning)
		w.archive(run)
	}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
