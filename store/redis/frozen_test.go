//go:build unix

package redis_test

import (
	"context"
	"errors"
	"syscall"
	"testing"

	"github.com/bobbin/bobbin/store/redis/redistest"
)

func TestAFrozenServerHoldsUpNeitherCallsNorClose(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	r := openReplica(t, server.URL+"?read_timeout=1h", "", long)
	taken := r.startTake(t.Context(), server)
	server.Signal(syscall.SIGSTOP)

	ctx, cancel := context.WithTimeout(t.Context(), brief)
	defer cancel()
	if err := r.Store.Ping(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("Ping = %v, want the context's deadline", err)
	}
	r.Must(r.Store.Close())
	r.Equal("inbox", len((<-taken).Inbox), 0)
}
