package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/bobbin/bobbin/adapters/api"
	"github.com/bobbin/bobbin/adapters/terminal"
	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/bot/report"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// runBook is a place where runs are kept: a server, or a store.
type runBook interface {
	list(ctx context.Context, filter bot.RunFilter, limit int) ([]report.Summary, error)
	// read may wait a while for a run to come to rest, if it is patient.
	read(ctx context.Context, id string, patient bool) (report.Run, error)
	// order cancels or resumes a run, and returns it once that is done or should have been.
	order(ctx context.Context, id, verb string) (report.Run, error)
}

// The verbs of an order, as the API's routes have them.
const (
	cancelVerb = "cancel"
	resumeVerb = "resume"
)

func isLocalRun(id string) bool { return strings.HasPrefix(id, terminal.Name+"-") }

// withBook uses the book that has a run: the local one, or else the server's.
func (h *home) withBook(ctx context.Context, id string, use func(runBook) error) error {
	var err error
	switch local := h.localState(); {
	case isLocalRun(id) && local.exists():
		err = local.use(ctx, func(state store.Store) error { return use(h.bookOn(state)) })
	case !isLocalRun(id) && h.hasState():
		err = h.withServerBook(ctx, use)
	default:
		err = store.ErrNotFound
	}
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("there is no run %q; see bobbin runs", id)
	}
	return err
}

func (h *home) withServerBook(ctx context.Context, use func(runBook) error) error {
	return h.withServerOrStore(ctx, h.logger(slog.LevelError),
		func(running *server) error { return use(running) },
		func(state store.Store) error { return use(h.bookOn(state)) })
}

// storeBook is a store, through a bot that does no work.
type storeBook struct{ *bot.Bot }

func (h *home) bookOn(state store.Store) storeBook {
	return storeBook{bot.New(bot.Config{Store: state, Catalog: h.catalog})}
}

func (b storeBook) list(ctx context.Context, filter bot.RunFilter, limit int) ([]report.Summary, error) {
	page, err := b.Runs(ctx, bot.RunQuery{Matches: filter.Matches, Limit: limit})
	return report.Summaries(page), err
}

func (b storeBook) read(ctx context.Context, id string, _ bool) (report.Run, error) {
	run, err := b.ReadRun(ctx, id)
	if err != nil {
		return report.Run{}, err
	}
	return report.Of(run), nil
}

// errNoWorker is an order that nothing has carried out yet.
var errNoWorker = errors.New("no server is running; the order is stored, and the next bobbin serve carries it out")

func (b storeBook) order(ctx context.Context, id, verb string) (report.Run, error) {
	if isLocalRun(id) {
		return b.cancelKept(ctx, id)
	}
	give := b.Cancel
	if verb == resumeVerb {
		give = b.Resume
	}
	done, err := give(ctx, id)
	if err != nil {
		return report.Run{}, err
	}
	// With Redis, a replica on another machine may be at work.
	run, err := b.AwaitRun(ctx, id, time.Second, done)
	if err != nil {
		return report.Run{}, err
	} else if !done(run) {
		err = errNoWorker
	}
	return report.Of(run), err
}

// cancelKept ends a run that a command left waiting.
func (b storeBook) cancelKept(ctx context.Context, id string) (report.Run, error) {
	run, err := b.ReadRun(ctx, id)
	if err != nil {
		return report.Run{}, err
	} else if run.Status.Ended() {
		return report.Run{}, bot.ErrEnded
	}
	definition, err := b.DefinitionOf(ctx, run)
	if err != nil {
		return report.Run{}, err
	}
	cancelIdle(run, definition.Workflow)
	return report.Of(run), b.Keep(ctx, run, definition)
}

// cancelIdle cancels a run that nothing is working on.
func cancelIdle(run *engine.Run, workflow *engine.Workflow) {
	engine.Advance(workflow, engine.State{Run: run, Vars: &engine.Object{}}, time.Now(), engine.Cancel{})
}

func (s *server) list(ctx context.Context, filter bot.RunFilter, limit int) ([]report.Summary, error) {
	query := url.Values{"workflow": {filter.Workflow}, "status": {string(filter.Status)}, "limit": {strconv.Itoa(limit)}}
	page, err := fetch[api.RunList](ctx, s, http.MethodGet, "/api/runs?"+query.Encode())
	return page.Runs, err
}

func (s *server) read(ctx context.Context, id string, patient bool) (report.Run, error) {
	path := "/api/runs/" + url.PathEscape(id)
	if patient {
		path += "?wait=30"
	}
	return fetch[report.Run](ctx, s, http.MethodGet, path)
}

func (s *server) order(ctx context.Context, id, verb string) (report.Run, error) {
	return fetch[report.Run](ctx, s, http.MethodPost, "/api/runs/"+url.PathEscape(id)+"/"+verb)
}

func fetch[T any](ctx context.Context, s *server, method, path string) (answer T, err error) {
	err = s.call(ctx, method, path, nil, func(body *json.Decoder) error { return body.Decode(&answer) })
	return answer, err
}
