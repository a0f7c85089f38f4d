package bot

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bobbin/bobbin/bot/internal/stored"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/workflows"
)

// How long things are kept once nothing waits on them.
const (
	runLifetime          = 30 * 24 * time.Hour
	conversationLifetime = 90 * 24 * time.Hour
)

// archivedRun is the record of a run that has ended.
type archivedRun struct {
	stored.Stamp
	Run *engine.Run `json:"run"`
	// Via is as in its turn.
	Via string `json:"via,omitempty"`
}

func (a archivedRun) record() store.Record {
	a.Stamp = stored.Current
	return store.Record{Key: archiveKey(a.Run.ID), Value: stored.Pack(stored.Encode(a)), TTL: runLifetime}
}

// Import stores a run from another store as though it had ended in this one.
func (b *Bot) Import(ctx context.Context, run *engine.Run, definition *workflows.Definition) error {
	summary := listedRun{Summary: Summarise(run)}.record()
	summary.Key.Index, summary.TTL = endedIndex, runLifetime
	return errors.Join(
		b.definitions.Pin(ctx, definition), b.groups.enlist(ctx, summary.Key.Group, b.now()),
		b.store.Put(ctx, archivedRun{Run: run}.record()), b.store.Put(ctx, summary))
}

// archived reads the record of a run, which may still be among the pending changes.
func (w *worker) archived(run string) (*archivedRun, error) {
	key := archiveKey(run)
	if i := slices.IndexFunc(w.pending.Records, func(r store.Record) bool { return r.Key == key }); i >= 0 {
		return stored.Decode[archivedRun](w.pending.Records[i].Value)
	}
	return stored.Get[archivedRun](w.ctx, w.bot.store, key)
}

// warn adds a warning to a run's record, whether or not the run has ended.
func (w *worker) warn(id, warning string) {
	if t := w.turn(id); t != nil {
		t.Run.Warnings, t.changed = appendNew(t.Run.Warnings, warning), true
	} else if ended, err := w.archived(id); err == nil {
		ended.Run.Warnings = appendNew(ended.Run.Warnings, warning)
		w.putRecord(ended.record())
	}
}
