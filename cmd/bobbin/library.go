package main

import (
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bobbin/bobbin/adapters/bleve"
	"github.com/bobbin/bobbin/adapters/documents"
	"github.com/bobbin/bobbin/adapters/weaviate"
	"github.com/bobbin/bobbin/bot/collections"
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
		Fetch: h.fetcher(), ReadUpload: documents.ReadUpload,
		Home: h.collectionFiles(), Starters: workflows.StarterCollections(),
		Unreadable: func(path string, err error) {
			log.Error("a file is left out of its collection", "file", filepath.Join(h.collectionsFolder(), path), "error", err)
		},
	}
}

// useWeaviate gives the options Weaviate as their index, if the environment names one.
func (h *home) useWeaviate(options *collections.Options) error {
	url := os.Getenv("WEAVIATE_URL")
	if url == "" {
		return nil
	}
	model, name := embedder(h.settings)
	index, err := weaviate.New(weaviate.Options{URL: url, APIKey: os.Getenv("WEAVIATE_API_KEY"), Embedder: model})
	if err != nil {
		return usageError("WEAVIATE_URL: %w", err)
	}
	options.Index, options.Shared, options.Model = index, true, name
	return nil
}

// openLibrary returns a server's library, and a function that closes its index.
func openLibrary(h *home, records store.Records, log *slog.Logger) (*collections.Library, func(), error) {
	options := h.libraryOptions(records, log)
	if err := h.useWeaviate(&options); err != nil {
		return nil, nil, err
	}
	if options.Shared {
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
