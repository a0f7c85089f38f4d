package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"github.com/bobbin/bobbin/adapters/bleve"
	"github.com/bobbin/bobbin/bot/collections"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// localLibrary is the library of run and chat. It indexes from its own copy of the
// ingested documents, so that it never holds the store for long. Its index is in
// memory, or else is Weaviate, where it writes only what no server looks after.
type localLibrary struct {
	home     *home
	log      *slog.Logger
	shelf    collections.Shelf
	library  *collections.Library
	weaviate bool
	close    func()

	mu sync.Mutex
	// copied has the revision of each collection that was copied.
	copied map[string]string
}

func newLocalLibrary(h *home, scratch store.Records, log *slog.Logger) (*localLibrary, error) {
	options := h.libraryOptions(scratch, log)
	options.Guest = true
	if err := h.useWeaviate(&options); err != nil {
		return nil, err
	}
	l := &localLibrary{home: h, log: log, shelf: options.Shelf, weaviate: options.Shared, close: func() {}, copied: map[string]string{}}
	if !l.weaviate {
		index := bleve.OpenScratch()
		options.Index, l.close = index, func() { index.Close() }
	}
	l.library = collections.New(options)
	return l, nil
}

// Search implements work.Searcher.
func (l *localLibrary) Search(ctx context.Context, search engine.Search) ([]engine.Passage, error) {
	for _, name := range search.Collections {
		served, err := l.consult(ctx, name)
		if err != nil {
			return nil, &engine.Failure{Kind: engine.FailProvider, Message: fmt.Sprintf("the collection %q could not be brought up to date: %v", name, err)}
		}
		if served {
			continue
		}
		if err := l.library.Update(ctx, name); err != nil {
			return nil, err
		}
	}
	return l.library.SearchAsIs(ctx, search)
}

// consult reports whether a server looks after a collection's index, and otherwise
// copies its ingested documents.
func (l *localLibrary) consult(ctx context.Context, name string) (served bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.home.hasState() || collections.CheckName(name) != nil {
		return false, nil
	}
	err = l.home.withShelf(ctx, l.log, func(from shelf) (err error) {
		if l.weaviate {
			if served, err = leaveToServer(ctx, from, name); served || err != nil {
				return err
			}
		}
		return l.copyIngested(ctx, from, name)
	})
	return served, err
}

// leaveToServer reports whether a server has a collection. One that can be reached is
// asked to bring it up to date.
func leaveToServer(ctx context.Context, from shelf, name string) (bool, error) {
	switch from := from.(type) {
	case *server:
		return true, from.update(ctx, name)
	case collections.Shelf:
		// A claim in the store's file is a dead server's, or the file would not have opened.
		if os.Getenv("REDIS_URL") != "" {
			return from.Claimed(ctx, name)
		}
	}
	return false, nil
}

func (l *localLibrary) copyIngested(ctx context.Context, from shelf, name string) error {
	revision, err := from.Revision(ctx, name)
	if err != nil || revision == l.copied[name] {
		return err
	}
	if err := from.Each(ctx, name, func(document collections.Ingested) error { return l.shelf.Put(ctx, name, document) }); err != nil {
		return err
	}
	l.copied[name] = revision
	return nil
}
