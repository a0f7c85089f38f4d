package redis_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/internal/storetest"
	"github.com/bobbin/bobbin/store/redis/redistest"
)

// In each case a reply is lost, so go-redis runs the script again.
func TestRepeatedScripts(t *testing.T) {
	t.Parallel()
	type lose func(text string, meanwhile func())
	nothing := func() {}
	key := store.Key{Name: "lock"}
	for name, run := range map[string]func(r, other replica, lose lose){
		"Accept appends once and reports it": func(r, _ replica, lose lose) {
			lose("marked", nothing)
			r.Send(thread, "marked")
			r.Take("marked")
		},
		"a duplicate stays one": func(r, _ replica, lose lose) {
			r.Accept(store.Mail{Keys: []string{"a"}}, store.Accepted)
			lose("marked", nothing)
			r.Accept(store.Mail{Keys: []string{"marked", "a"}}, store.Duplicate)
		},
		"Commit consumes once": func(r, _ replica, lose lose) {
			r.Send(thread, "a", "b", "c")
			lease, _ := r.Take("a", "b", "c")
			lose("marked", nothing)
			r.Commit(lease, store.Change{Consumed: 1, State: storetest.State("marked", "1")}, "b", "c")
			r.Commit(lease, store.Change{Consumed: 1}, "c")
		},
		"a release is reported even after the next holder's turn": func(r, other replica, lose lose) {
			lease := r.Hold(thread)
			lose("marked", func() { other.Turn(thread, store.Change{State: storetest.State("marked", "2")}) })
			r.Release(lease, store.Change{Consumed: 1, State: storetest.State("marked", "1")})
			r.Equal("field", r.Peek(thread, "marked"), "2")
		},
		"HandOver makes one token": func(r, _ replica, lose lose) {
			lease := r.Hold(thread)
			lose("receipt", nothing)
			r.Must(lease.HandOver(r.Context()))
			r.Take("hello")
			r.NothingOffered()
		},
		"a timer fires once": func(r, _ replica, lose lose) {
			lease := r.Hold(thread)
			lose(":arrived", nothing)
			r.Commit(lease, storetest.Timers("ring", time.Now().Add(brief)), "hello")
			r.Equal("mail", r.Collect(lease, 2), []string{"hello", "ring"})
			r.Release(lease, store.Change{})
		},
		"Swap reports success and writes once": func(r, other replica, lose lose) {
			lose("marked", func() { other.Must(other.Store.Delete(other.Context(), key)) })
			swapped, err := r.Store.Swap(r.Context(), nil, store.Record{Key: key, Value: []byte("marked")})
			r.Must(err)
			r.Equal("swapped", swapped, true)
			r.Equal("record", r.Get(key), storetest.Missing)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := redistest.Start(t)
			proxy := startProxy(t, server)
			r := openReplica(t, proxy.URL, "", long)
			var happened func() bool
			run(r, openReplica(t, server.URL, "", long), func(text string, meanwhile func()) {
				happened = proxy.loseReply(text, meanwhile)
			})
			r.Equal("a reply was lost", happened(), true)
		})
	}
}

func TestCloseHandsBackATokenThatWasOnItsWay(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	proxy := startProxy(t, server)
	leaving, staying := openReplica(t, proxy.URL, "", long), openReplica(t, server.URL, "", long)
	withheld := make(chan struct{})
	proxy.set(func(request, reply []byte) []byte {
		if bytes.Contains(request, []byte("xreadgroup")) && bytes.Contains(reply, []byte(thread.Name)) {
			close(withheld)
			return []byte{}
		}
		return reply
	})
	leaving.startTake(t.Context(), server)
	staying.Send(thread, "a")
	<-withheld
	leaving.Must(leaving.Store.Close())
	staying.Take("a")
}
