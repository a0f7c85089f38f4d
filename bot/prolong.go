package bot

import (
	"cmp"
	"errors"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// A run's summary and uploads are records, which expire on their own. They are written again
// for as long as the run's conversation is kept.

const (
	prolongAfter = 24 * time.Hour
	// openLifetime lets them last as long as a conversation that was just worked on.
	openLifetime = conversationLifetime + prolongAfter
	// wakeAfter is the longest that an approval leaves its conversation alone.
	wakeAfter = conversationLifetime * 2 / 3
)

// prolong gives a run's records a new lifetime, if it is time for that.
func (w *worker) prolong(t *turn) {
	now := w.bot.now()
	if now.Sub(cmp.Or(t.Prolonged, t.Run.ResumedAt, t.Run.StartedAt)) < prolongAfter {
		return
	}
	for _, upload := range t.Run.Uploads {
		key := uploadKey(t.Run.ID, upload.ID)
		if content, err := w.bot.store.Get(w.ctx, key); err == nil {
			w.putRecord(store.Record{Key: key, Value: content, TTL: openLifetime})
		} else if !errors.Is(err, store.ErrNotFound) {
			w.giveUp(err)
		}
	}
	if err := w.bot.groups.enlist(w.ctx, w.id.Group, now); err != nil {
		w.giveUp(err)
	}
	w.list(t)
	t.Prolonged, t.changed = now, true
}

// wakeDuring sets an alarm for an approval that may wait longer than wakeAfter.
func (w *worker) wakeDuring(t *turn, approval *engine.Wait) {
	if at := w.bot.now().Add(wakeAfter); approval.Until.IsZero() || approval.Until.After(at) {
		w.setAlarm(alarm{Run: t.Run.ID, Wait: approval.ID, Purpose: stayAlive}, at)
	}
}
