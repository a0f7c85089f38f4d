package faults

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/bobbin/bobbin/store"
)

// unfenced is a store that takes a commit from a holder whose lease has been lost. It does
// so through the conversation's next lease, which it brings about with empty mail.
type unfenced struct {
	store.Store

	mu    sync.Mutex
	stale map[store.Conversation][]store.Change
}

func (s *unfenced) Take(ctx context.Context) (store.Lease, store.Snapshot, error) {
	lease, snapshot, err := s.Store.Take(ctx)
	if err != nil {
		return nil, snapshot, err
	}
	id := snapshot.Conversation
	s.mu.Lock()
	changes := s.stale[id]
	delete(s.stale, id)
	s.mu.Unlock()
	for _, change := range changes {
		change.Consumed, change.Release = 0, false
		if _, err := lease.Commit(ctx, change); err != nil {
			return nil, snapshot, err
		}
	}
	snapshot.State, err = s.PeekAll(ctx, id)
	return unfencedLease{lease, s, id}, snapshot, err
}

type unfencedLease struct {
	store.Lease
	of *unfenced
	id store.Conversation
}

func (l unfencedLease) Commit(ctx context.Context, change store.Change) (store.Receipt, error) {
	receipt, err := l.Lease.Commit(ctx, change)
	if !errors.Is(err, store.ErrLeaseLost) {
		return receipt, err
	}
	l.of.mu.Lock()
	l.of.stale[l.id] = append(l.of.stale[l.id], change)
	l.of.mu.Unlock()
	_, err = l.of.Accept(ctx, store.Mail{To: l.id, Keys: []string{rand.Text()}, Body: []byte("{}")})
	return store.Receipt{Released: change.Release}, err
}

func (l unfencedLease) Renew(ctx context.Context) error {
	if err := l.Lease.Renew(ctx); !errors.Is(err, store.ErrLeaseLost) {
		return err
	}
	return nil
}

// forgetful is a store that takes all mail for new.
type forgetful struct{ store.Store }

func (s forgetful) Accept(ctx context.Context, mail store.Mail) (store.Acceptance, error) {
	mail.Keys = []string{rand.Text()}
	return s.Store.Accept(ctx, mail)
}

// expectBroken tries seeds on a store that lacks something, until one breaks one of the promises.
func expectBroken(t *testing.T, sabotage func(store.Store) store.Store, promises ...promise) {
	t.Parallel()
	const tries = 20
	for seed := range uint64(tries) {
		var findings []finding
		onControlledClock(t, seed, sabotage, func(trial *trial) {
			trial.patience = time.Minute
			trial.storm(90*time.Second, nil)
			findings = trial.settle()
		})
		if i := slices.IndexFunc(findings, func(f finding) bool { return slices.Contains(promises, f.promise) }); i >= 0 {
			t.Logf("with seed %d, as it should be, %v", seed, findings[i])
			return
		}
	}
	t.Errorf("%d seeds broke none of %q", tries, promises)
}

func TestWithoutTheFenceAPromiseBreaks(t *testing.T) {
	expectBroken(t, func(s store.Store) store.Store {
		return &unfenced{Store: s, stale: map[store.Conversation][]store.Change{}}
	}, postedOnce, decidedOnce, neverRepeated)
}

func TestWithoutDeduplicationAPromiseBreaks(t *testing.T) {
	expectBroken(t, func(s store.Store) store.Store { return forgetful{s} }, onceInOrder)
}
