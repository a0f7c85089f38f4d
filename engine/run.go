package engine

import (
	"slices"
	"time"

	"github.com/bobbin/bobbin/engine/internal/value"
)

// Object is a workflow's own values by name, in order. Its zero value is empty.
type Object = value.Object

// State is all that Advance reads and changes.
type State struct {
	Run *Run
	// Vars belongs to the conversation and is shared by its runs. It is never nil.
	Vars *Object
	// Deciders are the aliases of the decision models that can be called now.
	Deciders []string
	// Lasting holds each of the workflow's Scopes, as it was read for this call.
	Lasting map[Scope]Lasting
}

// Run is one execution of a workflow, as plain data. Its JSON is stored.
type Run struct {
	ID       string `json:"id"`
	Workflow string `json:"workflow"`
	// Version identifies the definition that the run is pinned to.
	Version string  `json:"version"`
	Format  Format  `json:"format,omitempty"`
	Request Request `json:"request"`

	Status    Status    `json:"status"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	// ResumedAt is when it was last taken up again.
	ResumedAt time.Time `json:"resumed_at,omitzero"`
	// Stopping is set while a run that has been cancelled lets some steps finish.
	Stopping bool `json:"stopping,omitempty"`
	// Error says why the run failed, naming the step or the limit, or why it cancelled itself.
	Error    string   `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	Steps map[string]*Step `json:"steps,omitempty"`
	Waits []*Wait          `json:"waits,omitempty"`
	// Sources are the passages that the run has found, which its replies may cite.
	Sources []Source `json:"sources,omitempty"`
	// Refs finds the ref of a source by its digest. It is not stored; Refer rebuilds it.
	Refs map[string]string `json:"-"`
	// Uploads are the files that the run has been given.
	Uploads []Upload `json:"uploads,omitempty"`
	// Tallies are those of the steps that are repeating others now, outermost first.
	Tallies []*Tally `json:"tallies,omitempty"`
	// Workspace is set once a Setup has found it.
	Workspace *Workspace `json:"workspace,omitempty"`
	// Round counts the rounds of a graph that converges, from 1.
	Round int `json:"round,omitempty"`
	// Memo belongs to the Flow. It is not stored, and may be dropped at any time.
	Memo Memo `json:"-"`

	LastWait   int  `json:"last_wait,omitempty"`
	StepsRun   int  `json:"steps_run,omitempty"`
	ModelCalls int  `json:"model_calls,omitempty"`
	Handoffs   int  `json:"handoffs,omitempty"`
	Replied    bool `json:"replied,omitempty"`
}

// Memo is what a Flow has worked out from a run's records, so that it need not read them
// all in every pass.
type Memo interface{ Memo() }

// Request is what started a run.
type Request struct {
	Message   string  `json:"message,omitempty"`
	Body      *Object `json:"body,omitempty"`
	User      User    `json:"user"`
	ThreadID  string  `json:"thread_id"`
	ThreadURL string  `json:"thread_url,omitempty"`
	// Holder is the agent that held the conversation, if one did.
	Holder string `json:"holder,omitempty"`
	// History holds the conversation's messages before this one, oldest first.
	History []Message `json:"history,omitempty"`
	// Source is FromSchedule, FromWebhook or FromAPI, or empty for a run from a chat.
	Source  string  `json:"source,omitempty"`
	Options Options `json:"options,omitzero"`
}

// Options are the choices that a run of nodes starts with. Its inputs are the Body of
// its request, and its arguments the Message.
type Options struct {
	Project string `json:"project,omitempty"`
	// Provider comes before any that the workflow names.
	Provider string `json:"provider,omitempty"`
	// Isolation is "worktree" or "none", or empty to leave it to the workflow.
	Isolation   string `json:"isolation,omitempty"`
	NoPreflight bool   `json:"no_preflight,omitempty"`
}

// Resumable reports whether a Resume would take the run up again.
func (r *Run) Resumable() bool {
	return r.Format == Nodes && (r.Status == Failed || r.Status == Cancelled)
}

// User is a person's account. Email is empty where it is not known.
type User struct {
	Platform string `json:"platform"`
	ID       string `json:"id"`
	Name     string `json:"name,omitempty"`
	Email    string `json:"email,omitempty"`
}

// Status is where a run or a step stands.
type Status string

// The statuses.
const (
	// Running means that a task or a retry is under way.
	Running Status = "running"
	// Waiting means that only a person can move things on.
	Waiting   Status = "waiting"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	// Skipped is only for a node.
	Skipped Status = "skipped"
	// Pending is only for a node whose result was discarded, by a Resume or for another
	// round, and that has not begun again. It reads as a node without a record does.
	Pending Status = ""
)

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s == Succeeded || s == Failed || s == Cancelled || s == Skipped }

// Step is the record of one step of a run. A node's Output has its text in "text". A record
// whose name is in parentheses is the format's own, and is not shown as a step.
type Step struct {
	// Order is the step's place among those that began, from 1.
	Order     int       `json:"order"`
	Title     string    `json:"title,omitempty"`
	Status    Status    `json:"status"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	Retries   int       `json:"retries,omitempty"`
	Input     *Object   `json:"input,omitempty"`
	Output    *Object   `json:"output,omitempty"`
	Usage     Usage     `json:"usage,omitzero"`
	Failure   *Failure  `json:"failure,omitempty"`
	// Said holds the step's messages, in a run that has no chat to keep them.
	Said []string `json:"said,omitempty"`
	// Progress is the format's own memory between a step's waits.
	Progress *Object `json:"progress,omitempty"`
	// Dialogues are those of the step's agent, and of each that it has delegated to
	// in turn. The last is the one at work.
	Dialogues []*Dialogue `json:"dialogues,omitempty"`
	// Screening is set while a model judges a text for a guardrail.
	Screening *Screening `json:"screening,omitempty"`
	// Verdict is how the step's approval was settled.
	Verdict *Verdict `json:"verdict,omitempty"`
}

// Screening is a text on its way through guardrails.
type Screening struct {
	// Outgoing tells what the bot would say from what it has been told.
	Outgoing bool   `json:"outgoing,omitempty"`
	Text     string `json:"text"`
	// Passed counts the sets of rules that have let it through.
	Passed int `json:"passed,omitempty"`
}

// Wait is something that a step is waiting for: a task, an answer, a decision,
// or with none of those, the moment of its next attempt.
type Wait struct {
	// ID is unique within the run and is never used again.
	ID       int       `json:"id"`
	Step     string    `json:"step"`
	Task     *Task     `json:"task,omitempty"`
	Question *Question `json:"question,omitempty"`
	Approval *Approval `json:"approval,omitempty"`
	// Until is when a timer ends the wait. Zero means never.
	Until time.Time `json:"until,omitzero"`
}

// IsPause reports whether the wait is for a person.
func (w *Wait) IsPause() bool { return w.Question != nil || w.Approval != nil }

// Overdue reports whether the wait's time is up.
func (w *Wait) Overdue(now time.Time) bool { return !w.Until.IsZero() && !now.Before(w.Until) }

// Wait returns an open wait, or nil.
func (r *Run) Wait(id int) *Wait {
	return r.FindWait(func(w *Wait) bool { return w.ID == id })
}

// FindWait returns the oldest open wait that matches, or nil.
func (r *Run) FindWait(matches func(*Wait) bool) *Wait {
	if i := slices.IndexFunc(r.Waits, matches); i >= 0 {
		return r.Waits[i]
	}
	return nil
}

// Verdict returns how the approval with a wait's id was settled, or nil.
func (r *Run) Verdict(wait int) *Verdict {
	for _, step := range r.Steps {
		if step.Verdict != nil && step.Verdict.Wait == wait {
			return step.Verdict
		}
	}
	return nil
}

// Label is what people call a step: its title, or else its name.
func (r *Run) Label(step string) string {
	if record := r.Steps[step]; record != nil && record.Title != "" {
		return record.Title
	}
	return step
}
