package main

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store/redis/redistest"
)

func TestWithoutAServerDocumentsGoThroughRedis(t *testing.T) {
	t.Setenv("REDIS_URL", redistest.Start(t).URL)
	t.Setenv("REDIS_MODE", "")
	t.Setenv("BOBBIN_URL", "")
	here, _ := emptyHome(t)
	file := filepath.Join(here.folder, "a.txt")
	if err := os.WriteFile(file, []byte("Take the train."), 0o600); err != nil {
		t.Fatal(err)
	}
	job := ingestion{home: here, collection: "book", errors: io.Discard}
	if err := job.run(t.Context(), here.origins(file)); err != nil {
		t.Fatal(err)
	}
	elsewhere, scratch := emptyHome(t)
	library, err := newLocalLibrary(elsewhere, scratch, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer library.close()
	found, err := library.Search(t.Context(), engine.Search{Collections: []string{"book"}, Query: "train"})
	if err != nil || len(found) != 1 {
		t.Errorf("got %v, %v; want the document", found, err)
	}
}
