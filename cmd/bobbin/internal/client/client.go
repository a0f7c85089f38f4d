// Package client is how a command reaches a home's state: through the running server, or
// else in the store.
package client

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/home"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
)

// storeAttempts is how often a command tries for the store's file. Each attempt waits a
// quarter of a second for another process that has it.
const storeAttempts = 40

// HasState reports whether there may be a server or a store, without creating one.
func HasState(h *home.Home) bool {
	_, noStore := os.Stat(h.StoreFile())
	_, noServer := os.Stat(serverFile(h))
	return noStore == nil || noServer == nil || os.Getenv("BOBBIN_URL") != "" || os.Getenv("REDIS_URL") != ""
}

// WithServerOrStore uses the running server, or else its store. That use must be brief,
// since other commands wait for the store's file meanwhile.
func WithServerOrStore(ctx context.Context, h *home.Home, log *slog.Logger, served func(*Server) error, stored func(store.Store) error) error {
	for attempt := 1; ; attempt++ {
		running, err := findServer(ctx, h)
		if err != nil {
			return err
		}
		if running != nil {
			return served(running)
		}
		state, err := h.OpenStore(ctx, 0, log)
		if err == nil {
			err = stored(state)
			return cmp.Or(err, state.Close())
		}
		if !errors.Is(err, bolt.ErrInUse) || attempt == storeAttempts || ctx.Err() != nil {
			return err
		}
	}
}
