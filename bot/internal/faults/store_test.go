package faults

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bobbin/bobbin/store"
)

var errStore = errors.New("the store has failed")

// faultyStore is one replica's view of the store.
type faultyStore struct {
	store.Store
	of *replica
}

func storeCall[T any](ctx context.Context, r *replica, op operation, do func(context.Context) (T, error)) (T, error) {
	return call(ctx, r, op, func(ctx context.Context, _ bool) (none T, _ error) {
		if r.weather.brings(storeFails) {
			return none, errStore
		}
		result, err := do(ctx)
		if r.weather.brings(storeTimesOut) {
			return none, context.DeadlineExceeded
		}
		return result, err
	})
}

func storeWrite(ctx context.Context, r *replica, op operation, do func(context.Context) error) error {
	_, err := storeCall(ctx, r, op, func(ctx context.Context) (bool, error) { return true, do(ctx) })
	return err
}

func (s faultyStore) Accept(ctx context.Context, mail store.Mail) (store.Acceptance, error) {
	return storeCall(ctx, s.of, accept, func(ctx context.Context) (store.Acceptance, error) { return s.Store.Accept(ctx, mail) })
}

func (s faultyStore) Take(ctx context.Context) (store.Lease, store.Snapshot, error) {
	lease, snapshot, err := s.Store.Take(ctx)
	if err == nil {
		_, err = s.of.cross(boundary{take, true})
	}
	return faultyLease{lease, s.of}, snapshot, err
}

func (s faultyStore) Peek(ctx context.Context, id store.Conversation, field string) ([]byte, error) {
	return storeCall(ctx, s.of, record, func(ctx context.Context) ([]byte, error) { return s.Store.Peek(ctx, id, field) })
}

func (s faultyStore) PeekAll(ctx context.Context, id store.Conversation) (map[string][]byte, error) {
	return storeCall(ctx, s.of, record, func(ctx context.Context) (map[string][]byte, error) { return s.Store.PeekAll(ctx, id) })
}

func (s faultyStore) Get(ctx context.Context, key store.Key) ([]byte, error) {
	return storeCall(ctx, s.of, record, func(ctx context.Context) ([]byte, error) { return s.Store.Get(ctx, key) })
}

func (s faultyStore) List(ctx context.Context, query store.Query) ([]store.Record, error) {
	return storeCall(ctx, s.of, record, func(ctx context.Context) ([]store.Record, error) { return s.Store.List(ctx, query) })
}

func (s faultyStore) Put(ctx context.Context, r store.Record) error {
	return storeWrite(ctx, s.of, record, func(ctx context.Context) error { return s.Store.Put(ctx, r) })
}

func (s faultyStore) Swap(ctx context.Context, old []byte, r store.Record) (bool, error) {
	return storeCall(ctx, s.of, record, func(ctx context.Context) (bool, error) { return s.Store.Swap(ctx, old, r) })
}

func (s faultyStore) Delete(ctx context.Context, key store.Key) error {
	return storeWrite(ctx, s.of, record, func(ctx context.Context) error { return s.Store.Delete(ctx, key) })
}

func (s faultyStore) Claim(ctx context.Context, slot store.Slot) (time.Duration, error) {
	return storeCall(ctx, s.of, record, func(ctx context.Context) (time.Duration, error) { return s.Store.Claim(ctx, slot) })
}

type faultyLease struct {
	store.Lease
	of *replica
}

// Commit also puts timers back from the bots' clock to the store's.
func (l faultyLease) Commit(ctx context.Context, change store.Change) (store.Receipt, error) {
	change.Timers = slices.Clone(change.Timers)
	for i, timer := range change.Timers {
		if !timer.At.IsZero() {
			change.Timers[i].At = timer.At.Add(-l.of.ahead)
		}
	}
	return storeCall(ctx, l.of, commit, func(ctx context.Context) (store.Receipt, error) { return l.Lease.Commit(ctx, change) })
}

func (l faultyLease) Renew(ctx context.Context) error {
	return storeWrite(ctx, l.of, renew, l.Lease.Renew)
}

func (l faultyLease) HandOver(ctx context.Context) error {
	return storeWrite(ctx, l.of, renew, l.Lease.HandOver)
}
