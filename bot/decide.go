package bot

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// Request is an approval with named approvers, as one person sees it.
type Request struct {
	Run, Workflow, Title string
	Wait                 *engine.Wait
	From                 engine.User
	ThreadURL            string
	Opened               time.Time
	// Closed is zero while it waits. Verdict stays nil if it was withdrawn.
	Closed    time.Time
	Verdict   *engine.Verdict
	MayDecide bool
}

// Requests returns the approvals page of the person with an account: the first of those
// that wait, or of those that were decided, with how many there are in all.
func (b *Bot) Requests(ctx context.Context, user engine.User, decided bool, limit int) (page []Request, total int, _ error) {
	d, err := b.deskOf(ctx, user.Platform, chat.UserID(user.ID))
	if err != nil {
		return nil, 0, err
	}
	name := waitingList
	if decided {
		name = decidedList
	}
	lines, err := d.lines(ctx, name)
	for _, l := range lines[:min(len(lines), limit)] {
		r, err := d.read(ctx, l.Run, l.Wait)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, 0, err
		}
		if err == nil && r.Closed.IsZero() != decided {
			page = append(page, Request{
				Run: r.Run.ID, Workflow: r.Run.Workflow, Title: r.Run.Label(r.Wait.Step), Wait: r.Wait, From: r.Run.Request.User,
				ThreadURL: r.Run.Request.ThreadURL, Opened: r.Opened, Closed: r.Closed, Verdict: r.Verdict, MayDecide: l.mayDecide,
			})
		}
	}
	return page, len(lines), err
}

// ruling is a decision that did not come from a chat.
type ruling struct {
	Run      string          `json:"run"`
	Decision engine.Decision `json:"decision"`
}

// Decide stores the decision of the person whose account is decision.By, or returns a
// Denial. They are checked again when it is applied, and another decision may come first.
func (b *Bot) Decide(ctx context.Context, run string, decision engine.Decision) error {
	id, _ := parseRunID(run)
	t, err := b.peek(ctx, run)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err != nil || t.Run.Wait(decision.Wait) == nil || !namesApprovers(t.Run.Wait(decision.Wait)) {
		ended, _ := b.ReadRun(ctx, run)
		return Denial(b.staleNote(ctx, id, compose.Control{Run: run, Wait: decision.Wait}, ended))
	}
	wait := t.Run.Wait(decision.Wait)
	if _, refusal := b.authorise(ctx, t, wait, originOf(decision.By), people.Current); refusal != "" {
		return Denial(refusal)
	}
	switch size := len(decision.Reason) + len(decision.Response); {
	case wait.Overdue(b.now()), wait.Approval.Handoff && !decision.Approve:
		return Denial(compose.Stale)
	case size > maxEdited, decision.Draft != nil && len(*decision.Draft)+size > maxEdited:
		return Denial(compose.EditTooLong)
	}
	_, err = b.store.Accept(ctx, store.Mail{To: id, Keys: []string{rand.Text()}, Body: encode(mail{stamp: current, Ruling: &ruling{run, decision}})})
	return err
}

func originOf(user engine.User) chat.Origin {
	return chat.Origin{User: chat.UserID(user.ID), Place: chat.Place{Platform: user.Platform}}
}

func (w *worker) rule(r *ruling) {
	t := w.turn(r.Run)
	if t == nil || t.Run.Wait(r.Decision.Wait) == nil {
		return
	}
	var refusal string
	if r.Decision.By, refusal = w.authorise(t, t.Run.Wait(r.Decision.Wait), originOf(r.Decision.By)); refusal == "" {
		w.decide(t, r.Decision)
	}
}
