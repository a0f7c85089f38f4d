package storetest

import (
	"context"
	"errors"
	"time"

	"github.com/bobbin/bobbin/store"
)

// everyCallFails requires each method to give an error that matches.
func (f *Fixture) everyCallFails(ctx context.Context, lease store.Lease, matches func(error) bool) {
	f.Helper()
	s, record := f.Store, store.Record{Key: listed("a"), Value: []byte("x")}
	errs := map[string]error{
		"Ping": s.Ping(ctx), "Put": s.Put(ctx, record), "Delete": s.Delete(ctx, record.Key),
		"Renew": lease.Renew(ctx), "HandOver": lease.HandOver(ctx),
	}
	_, errs["Commit"] = lease.Commit(ctx, store.Change{Consumed: 1})
	_, errs["Accept"] = s.Accept(ctx, NewMail(Thread, "a"))
	_, _, errs["Take"] = s.Take(ctx)
	_, errs["Peek"] = s.Peek(ctx, Thread, "a")
	_, errs["Get"] = s.Get(ctx, record.Key)
	_, errs["Swap"] = s.Swap(ctx, nil, record)
	_, errs["List"] = s.List(ctx, store.Query{Index: "index", Limit: 1})
	_, errs["Claim"] = s.Claim(ctx, store.Slot{Limit: 1, Hold: long})
	for call, err := range errs {
		if !matches(err) {
			f.Errorf("%s = %v", call, err)
		}
	}
}

func isLost(err error) bool { return errors.Is(err, store.ErrLeaseLost) }

var lifecycleTests = []test{
	{name: "Close ends a waiting Take and every later call", run: func(f *Fixture) {
		f.Must(f.Store.Ping(f.Context()))
		lease := f.Hold(Thread)
		taken := make(chan error)
		go func() {
			_, _, err := f.Store.Take(f.Context())
			taken <- err
		}()
		time.Sleep(brief)
		f.Must(f.Store.Close())
		f.refused("Take", <-taken)
		f.everyCallFails(f.Context(), lease, func(err error) bool { return err != nil && !errors.Is(err, store.ErrNotFound) })
	}},
	{name: "a cancelled context stops every call", run: func(f *Fixture) {
		lease := f.Hold(Thread)
		ctx, cancel := context.WithCancel(f.Context())
		cancel()
		f.everyCallFails(ctx, lease, func(err error) bool { return errors.Is(err, context.Canceled) })
		f.Must(lease.HandOver(f.Context()))
		f.Take("hello")
	}},
}
