package storetest

import (
	"context"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bobbin/bobbin/store"
)

// BenchmarkTurn measures accept, take, commit and a releasing commit in a new
// conversation: alone, with 64 in flight, and again with 100,000 stored. Open
// returns an empty store.
func BenchmarkTurn(b *testing.B, open func(*testing.B) store.Store) {
	for _, load := range []struct {
		name             string
		inFlight, stored int
	}{{"alone", 1, 0}, {"64 in flight", 64, 0}, {"64 in flight, 100000 stored", 64, 100_000}} {
		f := Use(b, open(b))
		b.Run(load.name, func(b *testing.B) {
			if err := runTurns(b.Context(), f.Store, 256, load.stored); err != nil {
				b.Fatal(err)
			}
			load.stored = 0
			b.ReportAllocs()
			b.ResetTimer()
			if err := runTurns(b.Context(), f.Store, load.inFlight, b.N); err != nil {
				b.Fatal(err)
			}
		})
	}
}

func runTurns(ctx context.Context, s store.Store, inFlight, turns int) error {
	var started atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range inFlight {
		group.Go(func() (err error) {
			for err == nil && started.Add(1) <= int64(turns) {
				err = runTurn(ctx, s)
			}
			return err
		})
	}
	return group.Wait()
}

var payload = strings.Repeat("x", 300)

func runTurn(ctx context.Context, s store.Store) error {
	id := store.Conversation{Group: strconv.FormatInt(mailKeys.Add(1), 10)}
	if _, err := s.Accept(ctx, NewMail(id, payload)); err != nil {
		return err
	}
	lease, _, err := s.Take(ctx)
	if err != nil {
		return err
	}
	defer lease.Drop()
	if _, err := lease.Commit(ctx, store.Change{Consumed: 1, State: State("head", payload, "outbox", payload)}); err != nil {
		return err
	}
	_, err = lease.Commit(ctx, store.Change{State: map[string][]byte{"outbox": nil}, Release: true, Keep: 24 * time.Hour})
	return err
}
