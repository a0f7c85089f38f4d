package bolt_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
	"github.com/bobbin/bobbin/store/internal/contract"
	"github.com/bobbin/bobbin/store/internal/storetest"
)

const day = 24 * time.Hour

var thread = storetest.Thread

func use(t testing.TB, s *bolt.Store, err error) (*storetest.Fixture, *bolt.Store) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	return storetest.Use(t, s), s
}

func open(t testing.TB, path string) (*storetest.Fixture, *bolt.Store) {
	t.Helper()
	s, err := bolt.Open(path)
	return use(t, s, err)
}

func scratch(t testing.TB) (*storetest.Fixture, *bolt.Store) {
	t.Helper()
	s, err := bolt.OpenScratch()
	return use(t, s, err)
}

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "bobbin.db") }

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
}

func TestConformance(t *testing.T) {
	storetest.Run(t, storetest.Backend{Bubble: true, Open: func(t *testing.T, terms contract.Terms) store.Store {
		s, err := bolt.OpenWithTerms(tempPath(t), terms)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}})
}

func TestOpenCreatesAPrivateFileAndLocksIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folder", "bobbin.db")
	f, _ := open(t, path)
	info, err := os.Stat(path)
	f.Must(err)
	if runtime.GOOS != "windows" {
		f.Equal("mode", info.Mode(), os.FileMode(0o600))
	}
	_, err = bolt.Open(path)
	wantError(t, err, "another process is using it")
}

func TestOpenRefusesOtherFormats(t *testing.T) {
	for version, want := range map[string]string{"2": "format version 2 and this Bobbin reads only version 1", "x": `unknown format version "x"`} {
		path := tempPath(t)
		f, s := open(t, path)
		f.Must(s.SetFormat(version))
		f.Must(s.Close())
		_, err := bolt.Open(path)
		wantError(t, err, want)
	}
}

func TestScratchLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	f, s := scratch(t)
	f.Turn(thread, store.Change{State: storetest.State("a", "1")})
	f.Must(s.Close())
	files, err := os.ReadDir(folder)
	f.Must(err)
	f.Equal("files", len(files), 0)
}

func TestStandardTermsAreExact(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, _ := scratch(t)
		start, mail := time.Now(), storetest.NewMail(thread, "a")
		f.Accept(mail, store.Accepted)
		f.Take("a")
		lease, _ := f.Take("a")
		f.Equal("lease term", time.Since(start), store.LeaseTerm)
		f.Release(lease, store.Change{Consumed: 1})
		time.Sleep(store.DuplicateWindow - store.LeaseTerm - 1)
		f.Accept(mail, store.Duplicate)
		time.Sleep(time.Nanosecond)
		f.Accept(mail, store.Accepted)
	})
}

func TestExpiredDataIsDeletedWithoutPolling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, s := scratch(t)
		for i := range 600 {
			id := store.Conversation{Group: fmt.Sprint(i)}
			f.Turn(id, store.Change{State: storetest.State("a", "1", "b", "2"), Keep: 90 * day, Records: []store.Record{
				{Key: store.Key{Group: id.Group, Index: "runs", Name: "a"}, Value: []byte("1"), TTL: 30 * day},
			}})
		}
		f.Put(store.Key{Name: "kept"}, "1", day)
		f.Put(store.Key{Name: "kept"}, "1", 0)
		before, err := s.Transactions()
		f.Must(err)
		time.Sleep(91 * day)
		entries, err := s.Entries()
		f.Must(err)
		f.Equal("entries", entries, map[string]int{"records": 1})
		after, err := s.Transactions()
		f.Must(err)
		f.Equal("transactions, two for each kind of expiry", after-before, 6)
	})
}

func TestWaitingWritesShareATransaction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, s := scratch(t)
		before, err := s.Transactions()
		f.Must(err)
		for _, err := range whileStalled(s, "a", "b", "c", "d") {
			f.Must(err)
		}
		after, err := s.Transactions()
		f.Must(err)
		f.Equal("transactions", after-before, 1)
	})
}

func TestABadWriteFailsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, s := scratch(t)
		errs := whileStalled(s, "a", strings.Repeat("x", 40_000), "b")
		f.Must(errs[0])
		wantError(t, errs[1], "key too large")
		f.Must(errs[2])
		f.Equal("records", f.Get(store.Key{Name: "a"})+f.Get(store.Key{Name: "b"}), "11")
	})
}

func TestALeaseCannotLapseDuringItsCommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, s := scratch(t)
		lease := f.Hold(thread)
		resume, committed := s.StallWriter(), make(chan error, 1)
		go func() {
			_, err := lease.Commit(t.Context(), store.Change{Consumed: 1, State: storetest.State("a", "1")})
			committed <- err
		}()
		time.AfterFunc(2*store.LeaseTerm, resume)
		_, snapshot := f.Take()
		f.Must(<-committed)
		f.Equal("state", snapshot.State, storetest.State("a", "1"))
	})
}

// whileStalled puts records that all wait for the writer at the same time.
func whileStalled(s *bolt.Store, names ...string) []error {
	resume, errs := s.StallWriter(), make([]error, len(names))
	var writers sync.WaitGroup
	for i, name := range names {
		writers.Go(func() {
			errs[i] = s.Put(context.Background(), store.Record{Key: store.Key{Name: name}, Value: []byte("1")})
		})
	}
	synctest.Wait()
	resume()
	writers.Wait()
	return errs
}

func BenchmarkTurn(b *testing.B) {
	storetest.BenchmarkTurn(b, func(b *testing.B) store.Store {
		_, s := open(b, tempPath(b))
		return s
	})
}

func TestFileThatWasCutShortIsRefusedAndLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	s, err := bolt.Open(path)
	if err == nil {
		err = errors.Join(s.Put(t.Context(), store.Record{Key: store.Key{Group: "g", Name: "n"}, Value: make([]byte, 1<<18)}), s.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int64{1 << 17, 3 * int64(os.Getpagesize())} {
		if err := os.Truncate(path, size); err != nil {
			t.Fatal(err)
		}
		if _, err := bolt.Open(path); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("at %d bytes: %v", size, err)
		}
		if info, err := os.Stat(path); err != nil || info.Size() != size {
			t.Errorf("the file was changed: %v, %v", info, err)
		}
	}
}
