package api

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/workflows"
)

type start struct {
	Message   string         `json:"message"`
	Inputs    *engine.Object `json:"inputs"`
	Project   string         `json:"project"`
	Provider  string         `json:"provider"`
	Isolation string         `json:"isolation"`
	Preflight *bool          `json:"preflight"`
}

type started struct {
	ID string `json:"id"`
}

func (s Server) startRun(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, maxBody)
	if !ok {
		return
	}
	patience, ok := patienceOf(w, r)
	if !ok {
		return
	}
	order, err := readStart(body)
	if err != nil {
		refuse(w, http.StatusBadRequest, fmt.Sprint("the body cannot be used: ", err))
		return
	}
	definition := s.workflow(w, r, order.Project)
	if definition == nil {
		return
	}
	if why := closedToKeys(definition); why != "" {
		refuse(w, http.StatusForbidden, why)
		return
	}
	id, ok := s.fire(w, r, bot.Firing{
		Definition: definition, Key: r.Header.Get("Idempotency-Key"), Message: order.Message, Body: order.Inputs,
		Options: engine.Options{
			Project: order.Project, Provider: order.Provider, Isolation: order.Isolation, NoPreflight: order.Preflight != nil && !*order.Preflight,
		},
	})
	if ok && patience == 0 {
		answer(w, http.StatusAccepted, started{id})
	} else if ok {
		s.answerRun(w, r, id, patience, atRest)
	}
}

func readStart(body []byte) (order start, err error) {
	if len(bytes.TrimSpace(body)) == 0 {
		return order, nil
	}
	if _, err := engine.ParseBody(body); err != nil {
		return order, err
	}
	if order, err = readStrictly[start](body); err == nil && !slices.Contains([]string{"", "worktree", "none"}, order.Isolation) {
		err = errors.New(`"isolation" is "worktree" or "none"`)
	}
	return order, err
}

// closedToKeys says why an API key cannot start a workflow, if it cannot.
func closedToKeys(definition *workflows.Definition) string {
	switch {
	case len(definition.Access.Channels) > 0:
		return "the workflow runs only in certain channels"
	case len(definition.Audiences) > 0:
		return "the workflow asks named people, which a run from an API key cannot; start it in a chat or from a trigger"
	default:
		return ""
	}
}

// fire starts a run, or else has refused the request.
func (s Server) fire(w http.ResponseWriter, r *http.Request, firing bot.Firing) (id string, ok bool) {
	id, err := s.Bot.Fire(r.Context(), firing)
	switch {
	case errors.Is(err, bot.ErrTooMany):
		w.Header().Set("Retry-After", "60")
		refuse(w, http.StatusTooManyRequests, err.Error())
	case err != nil:
		s.storeFailed(w, err)
	default:
		w.Header().Set("Location", "/api/runs/"+id)
	}
	return id, err == nil
}
