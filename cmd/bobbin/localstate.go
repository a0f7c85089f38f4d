package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
)

// localAttempts is how often a command tries for the local state, as storeAttempts.
const localAttempts = 240

// localState is what run and chat keep from one command to the next, apart from the server's
// state: their runs, and the bot's ledger. Its file is open only for a moment at a time, so
// that several commands can share it. It implements store.Records.
type localState struct {
	mu   sync.Mutex
	path string
}

func (h *home) localState() *localState {
	return &localState{path: filepath.Join(h.dataFolder(), "local.db")}
}

func (l *localState) exists() bool {
	_, err := os.Stat(l.path)
	return err == nil
}

// use opens the file, and creates it if need be.
func (l *localState) use(ctx context.Context, brief func(store.Store) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for attempt := 1; ; attempt++ {
		state, err := bolt.Open(l.path)
		if err == nil {
			err = brief(state)
			return cmp.Or(err, state.Close())
		}
		if !errors.Is(err, bolt.ErrInUse) || attempt == localAttempts || ctx.Err() != nil {
			return err
		}
	}
}

func (l *localState) Get(ctx context.Context, key store.Key) (value []byte, err error) {
	err = l.use(ctx, func(s store.Store) (err error) { value, err = s.Get(ctx, key); return })
	return value, err
}

func (l *localState) Put(ctx context.Context, record store.Record) error {
	return l.use(ctx, func(s store.Store) error { return s.Put(ctx, record) })
}

func (l *localState) Swap(ctx context.Context, old []byte, record store.Record) (swapped bool, err error) {
	err = l.use(ctx, func(s store.Store) (err error) { swapped, err = s.Swap(ctx, old, record); return })
	return swapped, err
}

func (l *localState) Delete(ctx context.Context, key store.Key) error {
	return l.use(ctx, func(s store.Store) error { return s.Delete(ctx, key) })
}

func (l *localState) List(ctx context.Context, query store.Query) (page []store.Record, err error) {
	err = l.use(ctx, func(s store.Store) (err error) { page, err = s.List(ctx, query); return })
	return page, err
}

// writable reports whether the file's folder takes one, which that of a read-only home does not.
func (l *localState) writable() bool {
	if os.MkdirAll(filepath.Dir(l.path), 0o700) != nil {
		return false
	}
	file, err := os.OpenFile(l.path, os.O_RDWR|os.O_CREATE, 0o600)
	return err == nil && file.Close() == nil
}
