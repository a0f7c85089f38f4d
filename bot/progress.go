package bot

import (
	"time"

	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/engine"
)

const (
	// progressAfter is how long a step may take before the thread shows it.
	progressAfter = 2 * time.Second
	// progressGap is the least time between two counts of one step, or two checklists.
	progressGap = 2 * time.Second
	// progressRetry is when to ask again for a line that could not be afforded.
	progressRetry = 5 * time.Second
)

// progress is the line that shows a run's slow step.
type progress struct {
	Card int    `json:"card"`
	Step string `json:"step"`
	Line string `json:"line"`
}

// showProgress keeps a turn's line in step with its run. A reply that is streaming
// has a Stop button of its own, and needs none.
func (w *worker) showProgress(t *turn) {
	wait := t.Run.FindWait(func(wait *engine.Wait) bool { return !wait.IsPause() })
	if wait == nil || t.streaming() || t.Run.Format == engine.Nodes || w.unwatched(t) {
		w.hideProgress(t)
		return
	}
	line, step := t.Run.Activity(true)
	if t.Progress != nil {
		w.moveProgress(t, line, step)
		return
	}

	at := t.Run.Steps[step].StartedAt.Add(progressAfter)
	if at.Before(t.progressNotBefore) {
		at = t.progressNotBefore
	}
	// No worker will be here when a wait for a retry turns out to be slow.
	if time.Now().Before(at) && !wait.Until.After(at) {
		w.wakeAt(at)
		return
	}
	card := w.next()
	if !w.bot.pacer.Reserve(w.ctx, w.bot.limits(w.Place).Removals, w.keyOf(card)) {
		t.progressNotBefore = time.Now().Add(progressRetry)
		w.wakeAt(t.progressNotBefore)
		return
	}
	w.postCard(t, card, compose.Progress(t.Run, line))
	t.Progress, t.changed = &progress{Card: card, Step: step, Line: line}, true
	t.progressNotBefore = time.Now().Add(progressGap)
}

func (w *worker) moveProgress(t *turn, line, step string) {
	switch {
	case t.Progress.Line == line:
	case t.Progress.Step == step && time.Now().Before(t.progressNotBefore):
		w.wakeAt(t.progressNotBefore)
	default:
		t.Progress.Step, t.Progress.Line, t.changed = step, line, true
		t.progressNotBefore = time.Now().Add(progressGap)
		w.redraw(t.Progress.Card, compose.Progress(t.Run, line), nil)
	}
}

func (w *worker) hideProgress(t *turn) {
	if t.Progress == nil {
		return
	}
	card := t.Progress.Card
	t.Progress, t.changed, t.progressNotBefore = nil, true, time.Time{}
	if w.cancelPosts(card); w.alive(card) {
		w.remove(card)
	} else {
		w.bot.pacer.Unreserve(w.ctx, w.bot.limits(w.Place).Removals, w.keyOf(card))
	}
}
