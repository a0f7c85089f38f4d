package storetest

import (
	"math"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/bobbin/bobbin/store"
)

// listed names a record in the index that names reads.
func listed(name string) store.Key { return store.Key{Group: Thread.Group, Index: "index", Name: name} }

func (f *Fixture) names(query store.Query) []string {
	f.Helper()
	query.Group, query.Index = listed("").Group, listed("").Index
	page, err := f.Store.List(f.Context(), query)
	f.Must(err)
	var names []string
	for _, record := range page {
		names = append(names, record.Key.Name)
	}
	return names
}

func (f *Fixture) swap(old []byte, key store.Key, value string) bool {
	f.Helper()
	swapped, err := f.Store.Swap(f.Context(), old, store.Record{Key: key, Value: []byte(value)})
	f.Must(err)
	return swapped
}

var recordTests = []test{
	{name: "a record is put, replaced and deleted", run: func(f *Fixture) {
		for _, key := range []store.Key{listed("a"), {Name: "unlisted"}} {
			f.Equal("record", f.Get(key), Missing)
			f.Put(key, "1", 0)
			f.Put(key, "2", long)
			f.Equal("record", f.Get(key), "2")
			f.Must(f.Store.Put(f.Context(), store.Record{Key: key}))
			f.Equal("record put without a value", f.Get(key), "")
			f.Must(f.Store.Delete(f.Context(), key))
			f.Must(f.Store.Delete(f.Context(), key))
			f.Equal("deleted record", f.Get(key), Missing)
		}
		f.Equal("index", f.names(store.Query{Limit: 10}), []string{})
	}},
	{name: "Swap tells no record from an empty one", run: func(f *Fixture) {
		key := listed("a")
		f.Equal("swapped from empty while missing", f.swap([]byte{}, key, "x"), false)
		f.Equal("index", f.names(store.Query{Limit: 10}), []string{})
		f.Equal("swapped from missing", f.swap(nil, key, ""), true)
		f.Equal("swapped from missing while empty", f.swap(nil, key, ""), false)
		f.Equal("swapped from empty", f.swap([]byte{}, key, "1"), true)
		f.Equal("swapped from another value", f.swap([]byte("2"), key, "1"), false)
		f.Equal("record", f.Get(key), "1")
		f.Equal("index", f.names(store.Query{Limit: 10}), []string{"a"})
	}},
	{name: "Swap loses no update under contention", run: func(f *Fixture) {
		const writers, each = 8, 20
		f.Put(listed("count"), "0", 0)
		var group errgroup.Group
		for range writers {
			group.Go(func() error {
				for done, n := 0, 0; done < each; n++ {
					next := store.Record{Key: listed("count"), Value: []byte(strconv.Itoa(n + 1))}
					swapped, err := f.Store.Swap(f.Context(), []byte(strconv.Itoa(n)), next)
					if err != nil {
						return err
					}
					if swapped {
						done++
					}
				}
				return nil
			})
		}
		f.Must(group.Wait())
		f.Equal("count", f.Get(listed("count")), strconv.Itoa(writers*each))
	}},
	{name: "List returns whole records of one index", run: func(f *Fixture) {
		f.Put(listed("a"), "1", long)
		f.Put(store.Key{Group: Thread.Group, Name: "unlisted"}, "x", 0)
		for _, other := range numbered(40) {
			f.Put(store.Key{Group: Thread.Group, Index: other, Name: "a"}, "x", 0)
			f.Put(store.Key{Group: other, Index: "index", Name: "a"}, "x", 0)
		}
		for _, descending := range []bool{false, true} {
			for index, want := range map[string][]store.Record{"index": {{Key: listed("a"), Value: []byte("1")}}, "none": nil, "": nil} {
				page, err := f.Store.List(f.Context(), store.Query{Group: Thread.Group, Index: index, Descending: descending, Limit: math.MaxInt})
				f.Must(err)
				f.Equal("index "+index, page, want)
			}
		}
	}},
	{name: "List pages through names in byte order", run: func(f *Fixture) {
		names := []string{"\x00", "(", "+", "-", "10", "9", "A", "[", "a", "a\x00", "aa", "é", "\xff", "\xff\xff"}
		for _, name := range slices.Backward(names) {
			f.Put(listed(name), "x", 0)
		}
		for _, descending := range []bool{false, true} {
			query := store.Query{Limit: 1, Descending: descending}
			for _, name := range names {
				f.Equal("page", f.names(query), []string{name})
				query.After = name
			}
			f.Equal("page after the last", f.names(query), []string{})
			slices.Reverse(names)
		}
		f.Equal("page after a gap", f.names(store.Query{After: "B", Limit: 2}), []string{"[", "a"})
		f.Equal("page before a gap", f.names(store.Query{After: "B", Limit: 2, Descending: true}), []string{"A", "9"})
	}},
	{name: "List needs a positive limit", run: func(f *Fixture) {
		for _, limit := range []int{0, -1} {
			_, err := f.Store.List(f.Context(), store.Query{Index: "index", Limit: limit})
			f.refused("a limit of "+strconv.Itoa(limit), err)
		}
	}},
}
