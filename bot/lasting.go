package bot

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

const (
	// maxReceipts is how many receipts gather before those are dropped that are not needed.
	maxReceipts = 64

	firstHoldBack, longestHoldBack = 5 * time.Millisecond, 500 * time.Millisecond
)

var errOvertaken = &engine.Failure{Kind: engine.FailConflict, Message: "another run changed the variable first"}

// lasting is the record of one scope's variables.
type lasting struct {
	stamp
	Values   *engine.Object `json:"values"`
	Revision int            `json:"revision"`
	// Receipts name the updates that have been applied and could yet be repeated.
	Receipts []receipt `json:"receipts,omitempty"`
}

type receipt struct {
	Run  string `json:"run"`
	Wait int    `json:"wait"`
}

func lastingKey(workflow string, scope engine.Scope, user engine.User) store.Key {
	key := store.Key{Group: "vars/" + strings.ToLower(workflow), Name: string(scope)}
	if scope == engine.UserScope {
		key.Name += "/" + people.Identity(user)
	}
	return key
}

// readLasting returns the variables that a run shares with others, as they are now.
func (b *Bot) readLasting(ctx context.Context, scopes []engine.Scope, run *engine.Run) (map[engine.Scope]engine.Lasting, error) {
	var read map[engine.Scope]engine.Lasting
	for _, scope := range scopes {
		record, err := get[lasting](ctx, b.ledger, lastingKey(run.Workflow, scope, run.Request.User))
		if errors.Is(err, store.ErrNotFound) {
			record = &lasting{}
		} else if err != nil {
			return nil, err
		}
		set(&read, scope, engine.Lasting{Values: record.Values, Revision: record.Revision})
	}
	return read, nil
}

// update carries out an engine.Update. One that loses holds back a while, for longer the
// more waits its run has had, so that many runs at once do not all collide again.
func (b *Bot) update(ctx context.Context, s scene, own receipt, update *engine.Update) error {
	err := b.tryUpdate(ctx, s, own, update)
	if errors.Is(err, errOvertaken) {
		select {
		case <-time.After(rand.N(min(firstHoldBack<<min(own.Wait, 10), longestHoldBack))):
		case <-ctx.Done():
		}
	}
	return err
}

func (b *Bot) tryUpdate(ctx context.Context, s scene, own receipt, update *engine.Update) error {
	return revise(ctx, b.ledger, lastingKey(s.workflow, update.Scope, s.user), 0, func(record *lasting) (_ bool, err error) {
		if slices.Contains(record.Receipts, own) {
			return false, nil
		}
		if record.Revision != update.Revision {
			return false, errOvertaken
		}
		if len(record.Receipts) >= maxReceipts {
			record.Receipts, err = keepIf(record.Receipts, func(r receipt) (bool, error) { return b.stillWaits(ctx, r) })
		}
		record.stamp, record.Values = current, cmp.Or(record.Values, &engine.Object{})
		for name, value := range update.Values.All() {
			record.Values.Set(name, value)
		}
		record.Revision, record.Receipts = record.Revision+1, append(record.Receipts, own)
		return true, err
	})
}

func (b *Bot) stillWaits(ctx context.Context, r receipt) (bool, error) {
	t, err := b.peek(ctx, r.Run)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil && t.Run.Wait(r.Wait) != nil, err
}
