package redis_test

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/internal/contract"
	"github.com/bobbin/bobbin/store/internal/storetest"
	"github.com/bobbin/bobbin/store/redis"
	"github.com/bobbin/bobbin/store/redis/redistest"
)

const (
	brief = 100 * time.Millisecond
	// long is a period that no test waits out.
	long = time.Hour
)

var thread = storetest.Thread

// replica is a store under test, with what it has logged.
type replica struct {
	*storetest.Fixture
	log *logBuffer
}

func openReplica(t *testing.T, url, mode string, leaseTerm time.Duration) replica {
	t.Helper()
	log := &logBuffer{}
	s, err := redis.OpenWith(t.Context(), redis.Options{URL: url, Mode: mode, Logger: log.logger()},
		"bobbin", contract.Terms{Lease: leaseTerm, DuplicateWindow: long})
	if err != nil {
		t.Fatal(err)
	}
	return replica{storetest.Use(t, s), log}
}

func (r replica) awaitPing() {
	r.Helper()
	r.Eventually("Ping succeeds", func() bool { return r.Store.Ping(r.Context()) == nil })
}

func (r replica) awaitLog(text string) {
	r.Helper()
	r.Eventually("the log says "+text, func() bool { return strings.Contains(r.log.String(), text) })
}

// startTake begins a Take, and waits until it has blocked in Redis.
func (r replica) startTake(ctx context.Context, server *redistest.Server) <-chan store.Snapshot {
	r.Helper()
	taken := make(chan store.Snapshot, 1)
	go func() {
		_, snapshot, _ := r.Store.Take(ctx)
		taken <- snapshot
	}()
	r.Eventually("a read blocks", func() bool { return !strings.Contains(info(server, "clients"), "blocked_clients:0") })
	return taken
}

func info(server *redistest.Server, section string) string {
	return server.Do("info", section).(string)
}

// keysByKind counts a server's keys that are not part of every shard.
func keysByKind(server *redistest.Server) map[string]int {
	counts := map[string]int{}
	for _, key := range server.Do("keys", "*").([]any) {
		counts[strings.Split(key.(string), ":")[2]]++
	}
	delete(counts, "format")
	delete(counts, "ready")
	return counts
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(b, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
