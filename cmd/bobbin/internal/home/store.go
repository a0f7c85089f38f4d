package home

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
	"github.com/bobbin/bobbin/store/redis"
)

// DataFolder holds all that Bobbin writes. It may not exist yet.
func (h *Home) DataFolder() string {
	return cmp.Or(os.Getenv("BOBBIN_DATA"), filepath.Join(h.Folder, ".bobbin"))
}

// StoreFile is where the embedded store is kept.
func (h *Home) StoreFile() string { return filepath.Join(h.DataFolder(), "state.db") }

// OpenStore opens Redis if the environment names one, and otherwise the embedded store.
// Patience is as in redis.Options.
func (h *Home) OpenStore(ctx context.Context, patience time.Duration, log *slog.Logger) (store.Store, error) {
	if url := os.Getenv("REDIS_URL"); url != "" {
		return redis.Open(ctx, redis.Options{URL: url, Mode: os.Getenv("REDIS_MODE"), Logger: log, Patience: patience})
	}
	if os.Getenv("REDIS_MODE") != "" {
		return nil, exit.Usage("REDIS_MODE needs REDIS_URL as well")
	}
	return bolt.Open(h.StoreFile())
}
