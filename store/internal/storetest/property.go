package storetest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bobbin/bobbin/store"
)

var propertyTests = []test{
	{name: "unreliable workers apply all mail once and in order", terms: briefLease, run: func(f *Fixture) {
		f.Churn(1, f.Store)
	}},
}

// Churn sends mail, some of it twice, to workers that at random hand over, drop
// or outstay their leases. Each worker appends what it consumes to a log in the
// state, and every log must end up as exactly the mail that was sent. The
// replicas must share their data and have a short lease term.
func (f *Fixture) Churn(seed uint64, replicas ...store.Store) {
	const conversations, workers = 24, 6
	bodies := numbered(30)
	id := func(i int) store.Conversation {
		return store.Conversation{Group: fmt.Sprint("group ", i/2), Name: fmt.Sprint(i)}
	}
	ctx, cancel := context.WithCancel(f.Context())
	var group errgroup.Group
	defer func() {
		cancel()
		f.Must(group.Wait())
	}()
	start := func(i int, run func(store.Store, *rand.Rand) error) {
		group.Go(func() error {
			if err := run(replicas[i%len(replicas)], rand.New(rand.NewPCG(seed, uint64(i)))); ctx.Err() == nil {
				return err
			}
			return nil
		})
	}
	for i := range conversations {
		start(i, func(s store.Store, random *rand.Rand) error { return sendAll(ctx, s, random, id(i), bodies) })
	}
	for i := range workers {
		start(conversations+i, func(s store.Store, random *rand.Rand) error { return workUnreliably(ctx, s, random) })
	}

	want := strings.Join(bodies, "")
	for i := range conversations {
		f.Eventually("all mail is applied", func() bool { return len(f.Peek(id(i), "log")) >= len(want) })
	}
	for i := range conversations {
		f.Equal("log", f.Peek(id(i), "log"), want)
	}
}

func sendAll(ctx context.Context, s store.Store, random *rand.Rand, to store.Conversation, bodies []string) error {
	for i := range bodies {
		for _, body := range []string{bodies[i], bodies[random.IntN(i+1)]} {
			if _, err := s.Accept(ctx, keyed(to, body, to.Name+"/"+body)); err != nil {
				return err
			}
		}
		time.Sleep(time.Duration(random.IntN(5)) * time.Millisecond)
	}
	return nil
}

func workUnreliably(ctx context.Context, s store.Store, random *rand.Rand) error {
	for {
		lease, snapshot, err := s.Take(ctx)
		if err != nil {
			return err
		}
		err = serveUnreliably(ctx, lease, snapshot, random)
		lease.Drop()
		if err != nil && !isLost(err) {
			return err
		}
	}
}

func serveUnreliably(ctx context.Context, lease store.Lease, snapshot store.Snapshot, random *rand.Rand) error {
	log, inbox := snapshot.State["log"], snapshot.Inbox
	for {
		switch roll := random.IntN(100); {
		case roll < 2:
			return nil
		case roll < 4:
			time.Sleep(3 * brief)
		case roll < 12:
			return lease.HandOver(ctx)
		case roll < 20:
			if err := lease.Renew(ctx); err != nil {
				return err
			}
		}
		consumed := random.IntN(len(inbox) + 1)
		log = append(log, slices.Concat(inbox[:consumed]...)...)
		receipt, err := lease.Commit(ctx, store.Change{Consumed: consumed, State: map[string][]byte{"log": log}, Release: random.IntN(2) == 0})
		if err != nil || receipt.Released {
			return err
		}
		inbox = receipt.Inbox
	}
}
