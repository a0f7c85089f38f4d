package storetest

import (
	"time"

	"github.com/bobbin/bobbin/store"
)

var commitTests = []test{
	{name: "a commit sets and deletes only the fields that it names", run: func(f *Fixture) {
		f.Equal("field of an unknown conversation", f.Peek(Thread, "a"), Missing)
		lease := f.Hold(Thread)
		f.Commit(lease, store.Change{Consumed: 1, State: State("a", "1", "b", "2", "c", "3")})
		f.Equal("field while held", f.Peek(Thread, "b"), "2")
		f.Release(lease, store.Change{State: map[string][]byte{"a": {}, "b": nil, "never set": nil}})
		f.Equal("emptied field", f.Peek(Thread, "a"), "")
		f.Equal("deleted field", f.Peek(Thread, "b"), Missing)
		f.Send(Thread, "again")
		_, snapshot := f.Take("again")
		f.Equal("state", snapshot.State, State("a", "", "c", "3"))
		f.Equal("the emptied field is nil", snapshot.State["a"] == nil, false)
	}},
	{name: "a commit writes and deletes its group's records in order", run: func(f *Fixture) {
		f.Put(listed("old"), "1", long)
		f.Turn(Thread, store.Change{Replicate: true, Records: []store.Record{
			{Key: listed("old")},
			{Key: listed("new"), Value: []byte("overwritten"), TTL: time.Millisecond},
			{Key: listed("new"), Value: []byte("2")},
			{Key: listed("empty"), Value: []byte{}},
			{Key: listed("brief"), Value: []byte("3"), TTL: brief},
			{Key: store.Key{Group: Thread.Group, Name: "unlisted"}, Value: []byte("4")},
		}})
		f.Eventually("the brief record expires", func() bool { return f.Get(listed("brief")) == Missing })
		f.Equal("deleted record", f.Get(listed("old")), Missing)
		f.Equal("new record", f.Get(listed("new")), "2")
		f.Equal("unlisted record", f.Get(store.Key{Group: Thread.Group, Name: "unlisted"}), "4")
		f.Equal("index", f.names(store.Query{Limit: 10}), []string{"empty", "new"})
	}},
	{name: "a refused commit changes nothing", run: func(f *Fixture) {
		lease := f.Hold(Thread)
		for what, change := range map[string]store.Change{
			"consuming unseen mail": {Consumed: 2},
			"consuming backwards":   {Consumed: -1},
			"another group's record": {Consumed: 1, Records: []store.Record{
				{Key: store.Key{Group: "other", Name: "a"}, Value: []byte("x")},
			}},
		} {
			change.State = State("a", "1")
			change.Records = append([]store.Record{{Key: listed("a"), Value: []byte("x")}}, change.Records...)
			change.Timers = []store.Timer{{Name: "a", At: time.Now()}}
			_, err := lease.Commit(f.Context(), change)
			f.refused(what, err)
			f.Must(lease.HandOver(f.Context()))
			lease, _ = f.Take("hello")
			f.Equal("field", f.Peek(Thread, "a"), Missing)
			f.Equal("record", f.Get(listed("a")), Missing)
		}
	}},
}
