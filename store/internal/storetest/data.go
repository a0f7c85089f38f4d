package storetest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/bobbin/bobbin/store"
)

// awkward names would collide, or change a key's slot, if they were only joined.
var awkward = []string{"", "a", ":", "a:", ":a", "1:a", "{}", "{a}", "}{", "\x00", "a\x00", "\xff\r\n*", strings.Repeat("é", 1000)}

// eachPair calls visit with every pair of awkward names, and a label for it.
func eachPair(visit func(x, y, label string)) {
	for i, x := range awkward {
		for j, y := range awkward {
			visit(x, y, fmt.Sprint(i, "/", j))
		}
	}
}

var dataTests = []test{
	{name: "awkward conversations and fields stay apart", run: func(f *Fixture) {
		eachPair(func(group, name, label string) {
			id := store.Conversation{Group: group, Name: name}
			f.Accept(keyed(id, label, name), store.Accepted)
			lease, snapshot := f.Take(label)
			f.Equal("snapshot", snapshot, store.Snapshot{Conversation: id, Inbox: [][]byte{[]byte(label)}})
			f.Release(lease, store.Change{Consumed: 1, State: State(name, label)})
		})
		eachPair(func(group, name, label string) {
			f.Equal("field", f.Peek(store.Conversation{Group: group, Name: name}, name), label)
			f.Equal("state", f.PeekAll(store.Conversation{Group: group, Name: name}), State(name, label))
		})
		f.Equal("fields of no conversation", len(f.PeekAll(store.Conversation{Group: "never", Name: "seen"})), 0)
	}},
	{name: "awkward timers find their conversations", run: func(f *Fixture) {
		for _, name := range awkward {
			id := store.Conversation{Group: name, Name: name}
			f.Turn(id, Timers(name, time.Now()))
			lease, snapshot := f.Take(name)
			f.Equal("conversation", snapshot.Conversation, id)
			f.Release(lease, store.Change{Consumed: 1})
		}
	}},
	{name: "awkward records stay apart", run: func(f *Fixture) {
		keys := func(x, y string) []store.Key {
			return []store.Key{{Group: x, Index: y, Name: "n"}, {Group: "g", Index: x, Name: y}}
		}
		eachPair(func(x, y, label string) {
			for _, key := range keys(x, y) {
				f.Put(key, label, long)
			}
		})
		eachPair(func(x, y, label string) {
			for _, key := range keys(x, y) {
				f.Equal("record", f.Get(key), label)
			}
		})
		for _, index := range awkward[1:] {
			page, err := f.Store.List(f.Context(), store.Query{Group: "g", Index: index, Limit: 100})
			f.Must(err)
			f.Equal("records listed", len(page), len(awkward))
		}
	}},
	{name: "awkward budgets stay apart", run: func(f *Fixture) {
		eachPair(func(budget, id, label string) {
			wait, err := f.Store.Claim(f.Context(), store.Slot{Budget: budget, ID: id, Limit: 1, Hold: long})
			f.Must(err)
			f.Equal("granted "+label, wait == 0, id == awkward[0])
		})
	}},
	{name: "empty, binary and large values come back unchanged", run: func(f *Fixture) {
		large := make([]byte, 2<<20)
		_, err := rand.NewChaCha8([32]byte{}).Read(large)
		f.Must(err)
		for _, value := range []string{"", "\x00\xff\r\n", "12345678901234567890.0", string(large)} {
			f.Send(Thread, value)
			lease, _ := f.Take(value)
			f.Commit(lease, store.Change{
				Consumed: 1,
				State:    State("a", value),
				Records:  []store.Record{{Key: listed("a"), Value: []byte(value)}},
				Timers:   []store.Timer{{At: time.Now(), Body: []byte(value)}},
			})
			f.Equal("timer", f.Collect(lease, 1), []string{value})
			f.Release(lease, store.Change{})
			f.Equal("field", f.Peek(Thread, "a"), value)
			f.Equal("record", f.Get(listed("a")), value)
			f.Equal("swapped", f.swap([]byte(value), listed("a"), "x"), true)
		}
	}},
	{name: "the store shares no bytes with its callers", run: func(f *Fixture) {
		mail, state := NewMail(Thread, "hello"), State("a", "1")
		f.Accept(mail, store.Accepted)
		clear(mail.Body)
		lease, snapshot := f.Take("hello")
		clear(snapshot.Inbox[0])
		f.Commit(lease, store.Change{State: state}, "hello")
		clear(state["a"])
		value, err := f.Store.Peek(f.Context(), Thread, "a")
		f.Must(err)
		clear(value)
		f.Equal("field", f.Peek(Thread, "a"), "1")
	}},
	{name: "one commit sets or deletes ten thousand fields", run: func(f *Fixture) {
		set, deleted := State(), State()
		for _, field := range numbered(10_000) {
			set[field], deleted[field] = []byte(field), nil
		}
		for _, step := range []struct{ change, want map[string][]byte }{{set, set}, {deleted, State()}} {
			f.Turn(Thread, store.Change{State: step.change})
			f.Send(Thread, "again")
			lease, snapshot := f.Take("again")
			f.Equal("fields", len(snapshot.State), len(step.want))
			for field, value := range snapshot.State {
				if string(value) != field {
					f.Fatalf("field %s = %q", field, value)
				}
			}
			f.Release(lease, store.Change{Consumed: 1})
		}
	}},
	{name: "one commit writes thousands of records", run: func(f *Fixture) {
		names, change := numbered(3000), store.Change{}
		for _, name := range names {
			change.Records = append(change.Records, store.Record{Key: listed(name), Value: []byte(name), TTL: long})
		}
		f.Turn(Thread, change)
		f.Equal("page", f.names(store.Query{Limit: 2500}), names[:2500])
	}},
}
