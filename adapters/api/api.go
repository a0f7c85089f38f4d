// Package api serves the routes that programs call: those under /api/, which take a Bearer
// key, and the webhooks under /hooks/.
package api

import (
	"crypto/sha256"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/bot/collections"
)

// maxBody is the most bytes that start a run.
const maxBody = 1 << 20

//go:embed openapi.json
var description []byte

// Server is what the routes work on. Every field is required.
type Server struct {
	// Keys open every route under /api/. An empty one opens none.
	Keys    []string
	Bot     *bot.Bot
	Library *collections.Library
	Shelf   collections.Shelf
	// Secret returns the value of a webhook's variable.
	Secret func(variable string) string
	Logger *slog.Logger
}

// Refusal is the body of every answer with a status of 400 or more.
type Refusal struct {
	Error string `json:"error"`
}

// routes are those that take a key.
func (s Server) routes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"GET /api/ping":                       func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) },
		"GET /api/workflows":                  s.listWorkflows,
		"GET /api/workflows/{workflow}":       s.readWorkflow,
		"POST /api/workflows/{workflow}/runs": s.startRun,
		"GET /api/runs":                       s.listRuns,
		"GET /api/runs/{run}":                 s.readRun,
		"POST /api/runs/{run}/cancel":         s.cancelRun,
		"POST /api/runs/{run}/resume":         s.resumeRun,

		"GET /api/manage/workflows/{workflow}/runs/{run}/progress": s.readProgress,

		"GET /api/collections/{name}":            inCollection(s.summarise),
		"GET /api/collections/{name}/documents":  inCollection(s.list),
		"POST /api/collections/{name}/documents": inCollection(s.ingest),
		"POST /api/collections/{name}/update":    inCollection(s.update),
	}
}

// Handler serves all under /api/ and /hooks/.
func (s Server) Handler() http.Handler {
	guarded, mux := http.NewServeMux(), http.NewServeMux()
	for pattern, handle := range s.routes() {
		guarded.HandleFunc(pattern, handle)
	}
	mux.HandleFunc("POST /hooks/{workflow}", s.hook)
	mux.HandleFunc("GET /api/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(description)
	})
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		if bears(r, s.Keys...) {
			guarded.ServeHTTP(w, r)
		} else {
			unauthorised(w, "a valid Bearer key is needed")
		}
	})
	return mux
}

// bears compares hashes, so that the time taken tells nothing even of a key's length.
func bears(r *http.Request, keys ...string) bool {
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, matches := sha256.Sum256([]byte(key)), 0
	for _, known := range keys {
		wanted := sha256.Sum256([]byte(known))
		matches |= subtle.ConstantTimeCompare(given[:], wanted[:])
	}
	return matches == 1 && key != "" && strings.EqualFold(scheme, "Bearer")
}

// readBody returns a request's body, or else has refused it.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) (_ []byte, ok bool) {
	var body []byte
	var err error = &http.MaxBytesError{}
	if r.ContentLength <= limit {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than the limit of %d MB", limit>>20))
	} else if err != nil {
		refuse(w, http.StatusBadRequest, "the body did not arrive whole")
	}
	return body, err == nil
}

func answer[T any](w http.ResponseWriter, status int, v T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	// A client that has left needs no answer.
	_ = json.NewEncoder(w).Encode(v)
}

func refuse(w http.ResponseWriter, status int, why string) { answer(w, status, Refusal{why}) }

func unauthorised(w http.ResponseWriter, why string) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	refuse(w, http.StatusUnauthorized, why)
}

func (s Server) storeFailed(w http.ResponseWriter, err error) {
	s.Logger.Warn("the store failed a request", "error", err)
	refuse(w, http.StatusServiceUnavailable, "the store cannot be reached")
}
