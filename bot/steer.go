package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// The errors of Cancel and Resume, besides the store's.
var (
	ErrEnded        = errors.New("the run has already ended")
	ErrNotResumable = errors.New("only a run in the nodes format that has failed or was cancelled can be resumed")
)

// steer is an operator's order to cancel a run, or to resume it.
type steer struct {
	Run    string `json:"run"`
	Resume bool   `json:"resume,omitempty"`
	// Attempt is that of the run when the order was given, so that two orders resume it once.
	Attempt int `json:"attempt,omitempty"`
}

// Cancel stores an order to cancel a run. The caller has checked who gives it, and can
// give the function that it gets to AwaitRun.
func (b *Bot) Cancel(ctx context.Context, id string) (done func(*engine.Run) bool, _ error) {
	status, err := b.statusOf(ctx, id)
	if err != nil {
		return nil, err
	} else if status.Ended() {
		return nil, ErrEnded
	}
	return func(run *engine.Run) bool { return run.Status.Ended() }, b.order(ctx, steer{Run: id})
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
	return done, b.order(ctx, steer{Run: id, Resume: true, Attempt: before.LastWait})
}

func (b *Bot) order(ctx context.Context, order steer) error {
	id, _ := parseRunID(order.Run)
	_, err := b.store.Accept(ctx, store.Mail{To: id, Keys: []string{rand.Text()}, Body: encode(mail{stamp: current, Steer: &order})})
	return err
}

func (w *worker) steer(order *steer) {
	if t := w.turn(order.Run); t != nil && !order.Resume {
		w.advance(t, engine.Cancel{})
	} else if record := w.resumable(order.Run, order.Attempt); record != nil && order.Resume {
		w.resume(record)
	}
}

// resumable returns the record of a run that can be resumed and has not been since the
// given attempt, or nil.
func (w *worker) resumable(run string, attempt int) *archivedRun {
	if record := w.stopped(run); record != nil && record.Run.LastWait == attempt {
		return record
	}
	return nil
}

// stopped returns the record of a run that can be resumed, or nil.
func (w *worker) stopped(run string) *archivedRun {
	if w.turn(run) != nil {
		return nil
	}
	record, err := w.endedRun(run)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		w.giveUp(err)
	}
	if err != nil || !record.Run.Resumable() {
		return nil
	}
	return record
}

// resume brings a run back into its conversation.
func (w *worker) resume(record *archivedRun) {
	if w.Place == (chat.Place{}) {
		// The run was kept from a terminal, whose conversations are all direct.
		w.Place, w.Direct = PlaceOf(record.Run.ID), true
	}
	w.putRecord(store.Record{Key: summaryRecord(w.id, Summarise(record.Run)).Key})
	w.start(&turn{stamp: current, Run: record.Run, Via: record.Via, Superseded: true}, engine.Resume{})
}

// resumeClicked applies the Resume button of a failure.
func (w *worker) resumeClicked(control compose.Control, origin chat.Origin) (refusal string) {
	record := w.resumable(control.Run, control.Wait)
	if record == nil {
		return compose.CannotResume
	}
	by, refusal := w.mayResume(record, origin)
	if refusal == "" {
		failure := w.next()
		set(&w.Cards, failure, card{Place: origin.Place, ID: origin.Message})
		w.redraw(failure, compose.Resumed(record.Run, by), &origin)
		w.resume(record)
	}
	return refusal
}

// resumeTyped takes a message as the wish to resume the thread's last run, if that can be done.
func (w *worker) resumeTyped(m *message) bool {
	record := w.stopped(runID(w.id, w.LastRun))
	if record == nil {
		return false
	}
	if _, refusal := w.mayResume(record, chat.Origin{User: m.User, Place: w.Place}); refusal != "" {
		w.tell(refusal)
	} else {
		w.resume(record)
	}
	return true
}

// mayResume lets in the person who started a run, and admins, while they may use its workflow.
func (w *worker) mayResume(record *archivedRun, origin chat.Origin) (by engine.User, refusal string) {
	ctx, cancel := w.lookupContext()
	defer cancel()
	person, err := w.bot.people.Identify(ctx, origin.Place.Platform, origin.User, people.Current)
	allowed := err == nil && people.Same(person.User, record.Run.Request.User)
	if err == nil && !allowed {
		if allowed, err = w.bot.people.Among(ctx, person, engine.Audience{Roles: []string{engine.Admin}}, people.Current); err == nil && !allowed {
			return by, compose.NotYours
		}
	}
	if allowed {
		allowed, err = w.bot.stillAdmitted(ctx, person, record.Run, cmp.Or(record.Via, w.Place.Channel))
	}
	switch {
	case err != nil:
		w.bot.log.Warn("looking up a person", "run", record.Run.ID, "user", origin.User, "error", err)
		return by, compose.CannotCheck
	case !allowed:
		return by, compose.NoAccess
	}
	return person.User, ""
}
