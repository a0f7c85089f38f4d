package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/bobbin/bobbin/bot/collections"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
	"github.com/bobbin/bobbin/store/redis"
)

// storeAttempts is how often a command tries for the store's file. Each attempt waits a
// quarter of a second for another process that has it.
const storeAttempts = 40

func (h *home) dataFolder() string {
	return cmp.Or(os.Getenv("BOBBIN_DATA"), filepath.Join(h.folder, ".bobbin"))
}

func (h *home) storeFile() string { return filepath.Join(h.dataFolder(), "state.db") }

func openStore(ctx context.Context, h *home, log *slog.Logger) (store.Store, error) {
	if url := os.Getenv("REDIS_URL"); url != "" {
		return redis.Open(ctx, redis.Options{URL: url, Mode: os.Getenv("REDIS_MODE"), Logger: log})
	}
	if os.Getenv("REDIS_MODE") != "" {
		return nil, usageError("REDIS_MODE needs REDIS_URL as well")
	}
	return bolt.Open(h.storeFile())
}

// hasState reports whether there may be a server or a store, without creating one.
func (h *home) hasState() bool {
	_, noStore := os.Stat(h.storeFile())
	_, noServer := os.Stat(h.serverFile())
	return noStore == nil || noServer == nil || os.Getenv("BOBBIN_URL") != "" || os.Getenv("REDIS_URL") != ""
}

// shelf is a collections.Shelf, here or in a server.
type shelf interface {
	Put(ctx context.Context, collection string, document collections.Ingested) error
	Revision(ctx context.Context, collection string) (string, error)
	Each(ctx context.Context, collection string, visit func(collections.Ingested) error) error
}

// withShelf uses the running server's shelf, or else the store's.
func (h *home) withShelf(ctx context.Context, log *slog.Logger, use func(shelf) error) error {
	return h.withServerOrStore(ctx, log,
		func(running *server) error { return use(running) },
		func(state store.Store) error { return use(collections.Shelf{Records: state}) })
}

// withServerOrStore uses the running server, or else its store. That use must be brief,
// since other commands wait for the store's file meanwhile.
func (h *home) withServerOrStore(ctx context.Context, log *slog.Logger, served func(*server) error, stored func(store.Store) error) error {
	for attempt := 1; ; attempt++ {
		running, err := h.findServer(ctx)
		if err != nil {
			return err
		}
		if running != nil {
			return served(running)
		}
		state, err := openStore(ctx, h, log)
		if err == nil {
			err = stored(state)
			return cmp.Or(err, state.Close())
		}
		if !errors.Is(err, bolt.ErrInUse) || attempt == storeAttempts || ctx.Err() != nil {
			return err
		}
	}
}
