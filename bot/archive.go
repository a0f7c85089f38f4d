package bot

import (
	"context"
	"errors"
	"slices"
	"time"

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
	stamp
	Run *engine.Run `json:"run"`
	// Via is as in its turn.
	Via string `json:"via,omitempty"`
}

func archiveRecord(id store.Conversation, archived archivedRun) store.Record {
	archived.stamp = current
	return store.Record{Key: archiveKey(id, archived.Run.ID), Value: encode(archived), TTL: runLifetime}
}

// Keep stores a run from another store as though it had ended in this one.
func (b *Bot) Keep(ctx context.Context, run *engine.Run, definition *workflows.Definition) error {
	id, _ := parseRunID(run.ID)
	summary := summaryRecord(id, Summarise(run))
	summary.Key.Index, summary.TTL = endedIndex, runLifetime
	return errors.Join(
		b.definitions.pin(ctx, definition), b.enlist(ctx, id.Group),
		b.store.Put(ctx, archiveRecord(id, archivedRun{Run: run})), b.store.Put(ctx, summary))
}

// endedRun reads the record of a run, which may still be among the pending changes.
func (w *worker) endedRun(run string) (*archivedRun, error) {
	key := archiveKey(w.id, run)
	if i := slices.IndexFunc(w.pending.Records, func(r store.Record) bool { return r.Key == key }); i >= 0 {
		return decode[archivedRun](w.pending.Records[i].Value)
	}
	return get[archivedRun](w.ctx, w.bot.store, key)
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
	} else if record, err := w.endedRun(id); err == nil {
		record.Run.Warnings = appendNew(record.Run.Warnings, warning)
		w.putRecord(archiveRecord(w.id, *record))
	}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
