package main

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/bot/collections"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
)

// emptyHome returns a home and a store, in an environment that names no others.
func emptyHome(t *testing.T) (*home, store.Store) {
	t.Setenv("BOBBIN_DATA", "")
	t.Setenv("WEAVIATE_URL", "")
	h, err := openHome(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	state, err := bolt.OpenScratch()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { state.Close() })
	return h, state
}

func TestTheAPITakesOnlyGoodDocumentsWithAKey(t *testing.T) {
	h, state := emptyHome(t)
	log := slog.New(slog.DiscardHandler)
	options := h.libraryOptions(state, log)
	handler := api{keys: []string{"key", ""}, library: collections.New(options), shelf: options.Shelf, log: log}.handler()
	const good = `{"id": "a", "markdown": "Text"}`
	for _, c := range []struct {
		authorization, collection, body string
		status                          int
	}{
		{"", "book", good, http.StatusUnauthorized},
		{"Bearer ", "book", good, http.StatusUnauthorized},
		{"Bearer ke", "book", good, http.StatusUnauthorized},
		{"Basic key", "book", good, http.StatusUnauthorized},
		{"Bearer key", "a%2Fb", good, http.StatusBadRequest},
		{"Bearer key", "book", `{"id": "a"`, http.StatusBadRequest},
		{"Bearer key", "book", `{"id": "a", "markdown": " "}`, http.StatusBadRequest},
		{"Bearer key", "book", `{"markdown": "Text"}`, http.StatusBadRequest},
		{"Bearer key", "book", `{"id": "` + strings.Repeat("a", maxDocumentBody), http.StatusRequestEntityTooLarge},
		{"Bearer key", "book", good, http.StatusNoContent},
	} {
		request := httptest.NewRequest(http.MethodPost, "/api/collections/"+c.collection+"/documents", strings.NewReader(c.body))
		request.RemoteAddr = "127.0.0.1:40000"
		request.Header.Set("Authorization", c.authorization)
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, request)
		revision, err := options.Shelf.Revision(t.Context(), "book")
		if stored := revision != ""; err != nil || answer.Code != c.status || stored != (c.status == http.StatusNoContent) {
			t.Errorf("%q with %.40s: got %d, stored %t, %v; want %d", c.authorization, c.body, answer.Code, stored, err, c.status)
		}
	}
}

func TestAReplicaWhoseIndexFolderIsTakenSaysSoAndStillSearches(t *testing.T) {
	h, state := emptyHome(t)
	folder := filepath.Join(h.collectionsFolder(), "book")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "a.txt"), []byte("Take the train."), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, taken := range []bool{false, true} {
		var logged strings.Builder
		library, closeIndex, err := openLibrary(h, state, slog.New(slog.NewTextHandler(&logged, nil)))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(closeIndex)
		found, err := library.Search(t.Context(), engine.Search{Collections: []string{"book"}, Query: "trains"})
		if err != nil || len(found) != 1 || strings.Contains(logged.String(), "kept in memory") != taken {
			t.Errorf("taken %t: got %v, %v and the log %q", taken, found, err, &logged)
		}
	}
}
