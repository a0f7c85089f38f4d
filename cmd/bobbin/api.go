package main

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/bobbin/bobbin/bot/collections"
)

// maxDocumentBody leaves room for the escapes in a document's JSON.
const maxDocumentBody = 2 * collections.MaxSize

type apiError struct {
	Error string `json:"error"`
}

type collectionSummary struct {
	Revision string `json:"revision"`
}

// api is the routes under /api/, which other commands call.
type api struct {
	// keys open every route. An empty one opens none.
	keys    []string
	library *collections.Library
	shelf   collections.Shelf
	log     *slog.Logger
}

func (a api) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/ping", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.HandleFunc("GET /api/collections/{name}", inCollection(a.summarise))
	mux.HandleFunc("GET /api/collections/{name}/documents", inCollection(a.list))
	mux.HandleFunc("POST /api/collections/{name}/documents", inCollection(a.ingest))
	mux.HandleFunc("POST /api/collections/{name}/update", inCollection(a.update))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !a.admits(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "a valid Bearer key is needed")
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// admits compares hashes, so that the time taken tells nothing even of a key's length.
func (a api) admits(r *http.Request) bool {
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, matches := sha256.Sum256([]byte(key)), 0
	for _, known := range a.keys {
		wanted := sha256.Sum256([]byte(known))
		matches |= subtle.ConstantTimeCompare(given[:], wanted[:])
	}
	return matches == 1 && key != "" && strings.EqualFold(scheme, "Bearer")
}

func answerJSON[T any](w http.ResponseWriter, status int, v T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A client that has left needs no answer.
	_ = printJSON(w, v)
}

func refuse(w http.ResponseWriter, status int, why string) { answerJSON(w, status, apiError{why}) }

func (a api) storeFailed(w http.ResponseWriter, err error) {
	a.log.Warn("the store failed a request", "error", err)
	refuse(w, http.StatusServiceUnavailable, "the store cannot be reached")
}

func inCollection(handle func(w http.ResponseWriter, r *http.Request, name string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := collections.CheckName(r.PathValue("name")); err != nil {
			refuse(w, http.StatusBadRequest, err.Error())
			return
		}
		handle(w, r, r.PathValue("name"))
	}
}

func (a api) summarise(w http.ResponseWriter, r *http.Request, name string) {
	revision, err := a.shelf.Revision(r.Context(), name)
	if err != nil {
		a.storeFailed(w, err)
		return
	}
	answerJSON(w, http.StatusOK, collectionSummary{revision})
}

func (a api) update(w http.ResponseWriter, r *http.Request, name string) {
	if err := a.library.Update(r.Context(), name); err != nil {
		a.log.Warn("a collection could not be brought up to date", "collection", name, "error", err)
		refuse(w, http.StatusServiceUnavailable, "the collection could not be indexed; the server's log says why")
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (a api) list(w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	lines := json.NewEncoder(w)
	if err := a.shelf.Each(r.Context(), name, func(document collections.Ingested) error { return lines.Encode(document) }); err != nil {
		a.log.Warn("ingested documents could not be listed", "collection", name, "error", err)
		// Only a broken answer tells the client that the list is not whole.
		panic(http.ErrAbortHandler)
	}
}

func (a api) ingest(w http.ResponseWriter, r *http.Request, name string) {
	var document collections.Ingested
	body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxDocumentBody))
	body.DisallowUnknownFields()
	err := body.Decode(&document)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than the limit of %d MB", maxDocumentBody>>20))
		return
	}
	if err == nil {
		err = document.Check()
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, fmt.Sprint("the document cannot be used: ", err))
		return
	}
	if err := a.library.Ingest(r.Context(), name, document); err != nil {
		a.storeFailed(w, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
