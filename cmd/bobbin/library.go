package main

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bobbin/bobbin/adapters/bleve"
	"github.com/bobbin/bobbin/adapters/documents"
	"github.com/bobbin/bobbin/adapters/weaviate"
	"github.com/bobbin/bobbin/bot/collections"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/workflows"
)

func (h *home) collectionsFolder() string { return filepath.Join(h.folder, "collections") }

func (h *home) collectionFiles() fs.FS { return os.DirFS(h.collectionsFolder()) }

// collectionNames lists the collections that have a folder or settings, and the starters.
func (h *home) collectionNames() []string {
	names := append(collections.Folders(h.collectionFiles()), collections.Folders(workflows.StarterCollections())...)
	names = slices.AppendSeq(names, maps.Keys(h.settings.Collections))
	slices.Sort(names)
	return slices.Compact(names)
}

// libraryOptions is all of a library but its index.
func (h *home) libraryOptions(records store.Records, log *slog.Logger) collections.Options {
	topN := map[string]int{}
	for name, collection := range h.settings.Collections {
		topN[name] = collection.TopN
	}
	return collections.Options{
		Shelf: collections.Shelf{Records: records}, Read: documents.Read, TopN: topN, Logger: log,
		Home: h.collectionFiles(), Starters: workflows.StarterCollections(),
		Unreadable: func(path string, err error) {
			log.Error("a file is left out of its collection", "file", filepath.Join(h.collectionsFolder(), path), "error", err)
		},
	}
}

// openLibrary returns a server's library, and a function that closes its index.
func openLibrary(h *home, records store.Records, log *slog.Logger) (*collections.Library, func(), error) {
	options := h.libraryOptions(records, log)
	if url := os.Getenv("WEAVIATE_URL"); url != "" {
		index, err := weaviate.New(weaviate.Options{URL: url, APIKey: os.Getenv("WEAVIATE_API_KEY"), Embedder: embedder(h.settings)})
		if err != nil {
			return nil, nil, usageError("WEAVIATE_URL: %w", err)
		}
		options.Index, options.Shared = index, true
		return collections.New(options), func() {}, nil
	}
	index, err := bleve.Open(filepath.Join(h.dataFolder(), "index"))
	if err != nil {
		log.Warn("the search index is kept in memory, and built again at each start; give each replica a BOBBIN_DATA of its own", "error", err)
		index = bleve.OpenScratch()
	}
	options.Index = index
	return collections.New(options), func() { index.Close() }, nil
}

// localLibrary is the library of run and chat. It copies a collection's ingested
// documents to its own shelf before a search, and writes to nothing that is shared.
type localLibrary struct {
	home    *home
	log     *slog.Logger
	index   *bleve.Index
	shelf   collections.Shelf
	library *collections.Library

	mu sync.Mutex
	// copied has the revision of each collection that was copied.
	copied map[string]string
}

func newLocalLibrary(h *home, scratch store.Records, log *slog.Logger) *localLibrary {
	options, index := h.libraryOptions(scratch, log), bleve.OpenScratch()
	options.Index = index
	return &localLibrary{
		home: h, log: log, index: index, shelf: options.Shelf, library: collections.New(options), copied: map[string]string{},
	}
}

// Search implements work.Searcher.
func (l *localLibrary) Search(ctx context.Context, search engine.Search) ([]engine.Passage, error) {
	if err := l.copyIngested(ctx, search.Collections); err != nil {
		return nil, &engine.Failure{Kind: engine.FailProvider, Message: fmt.Sprint("the ingested documents could not be read: ", err)}
	}
	return l.library.Search(ctx, search)
}

func (l *localLibrary) copyIngested(ctx context.Context, names []string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.home.hasState() {
		return nil
	}
	return l.home.withShelf(ctx, l.log, func(from shelf) error {
		for _, name := range names {
			if collections.CheckName(name) != nil {
				continue
			}
			revision, err := from.Revision(ctx, name)
			if err == nil && revision != l.copied[name] {
				err = from.Each(ctx, name, func(document collections.Ingested) error { return l.shelf.Put(ctx, name, document) })
			}
			if err != nil {
				return err
			}
			l.copied[name] = revision
		}
		return nil
	})
}
