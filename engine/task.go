package engine

import (
	"encoding/json"
	"time"
)

// MaxOutput is the most bytes that one step may produce.
const MaxOutput = 256 << 10

// Task is work that a run needs from the outside world. Exactly one field is set.
type Task struct {
	Model     *ModelCall     `json:"model,omitempty"`
	Search    *Search        `json:"search,omitempty"`
	Tool      *ToolCall      `json:"tool,omitempty"`
	Web       *WebRequest    `json:"web,omitempty"`
	Mail      *Mail          `json:"mail,omitempty"`
	Code      *Code          `json:"code,omitempty"`
	Ingest    *Ingest        `json:"ingest,omitempty"`
	Documents *DocumentQuery `json:"documents,omitempty"`
	Update    *Update        `json:"update,omitempty"`
	Vet       *Vet           `json:"vet,omitempty"`

	Setup     *Setup     `json:"setup,omitempty"`
	Lock      *Lock      `json:"lock,omitempty"`
	Preflight *Preflight `json:"preflight,omitempty"`
	Shell     *Shell     `json:"shell,omitempty"`
	// HostTool calls one of Workspace.Tools. Its result is a ToolResult.
	HostTool *ToolCall `json:"host_tool,omitempty"`
	// Save writes an artifact. Its result is empty.
	Save   *Artifact `json:"save,omitempty"`
	Peek   *Peek     `json:"peek,omitempty"`
	Memory *Memory   `json:"memory,omitempty"`
}

// Repeatable reports whether the task may be done again when it is not known how
// far it got. One that may have changed the outside world is not.
func (t *Task) Repeatable() bool {
	switch {
	case t.Web != nil:
		return t.Web.Method == "GET" || t.Web.Method == "HEAD"
	case t.HostTool != nil:
		return t.HostTool.Name == ReadTool || t.HostTool.Name == GlobTool || t.HostTool.Name == GrepTool
	default:
		return t.Tool == nil && t.Mail == nil && t.Shell == nil
	}
}

// ModelCall is one request to a chat model. It is safe to repeat.
type ModelCall struct {
	// Alias names a model in the settings.
	Alias string `json:"alias"`
	// Choice, if set, takes the alias's place.
	Choice   *ModelChoice `json:"choice,omitempty"`
	Messages []Message    `json:"messages"`
	// Schema is a JSON Schema that the reply should follow. A server may ignore it.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Stream is set when the text is shown in the chat while it is written.
	Stream bool `json:"stream,omitempty"`
	// Tools are offered to the model, and so are the integrations' tools that
	// Grants name.
	Tools  []Tool  `json:"tools,omitempty"`
	Grants []Grant `json:"grants,omitempty"`
	// HostTools names those of Workspace.Tools that are offered too.
	HostTools []string `json:"host_tools,omitempty"`
	// JSON asks for a JSON object where there is no Schema. A server may ignore it.
	JSON bool `json:"json,omitempty"`
	// IdleTimeout, if set, is how long the model may stay silent.
	IdleTimeout time.Duration `json:"idle_timeout,omitempty"`
	// Decide asks for one token only, with Completion.Odds.
	Decide bool `json:"decide,omitempty"`
}

// The aliases of the models that a step uses when it names none.
const (
	DefaultModel = "utility"
	// DefaultDecider is for steps that only choose, if it is a decision model.
	DefaultDecider = "decision"
)

// Message is one message of a conversation, as a model reads it.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text"`
	// Speaker and SpeakerID say who wrote a message of the history. They are for the
	// engine, and are not sent to a model.
	Speaker   string `json:"speaker,omitempty"`
	SpeakerID string `json:"speaker_id,omitempty"`
	// Calls are the tools that an assistant's message calls.
	Calls []ToolCall `json:"calls,omitempty"`
	// Answers is the id of the call whose result a tool's message is.
	Answers string `json:"answers,omitempty"`
}

// Role says who wrote a Message.
type Role string

// The roles.
const (
	RoleSystem    Role = "system"
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// Completion is a model's reply.
type Completion struct {
	Text string
	// CutShort is set when the model stopped at its own length limit.
	CutShort bool
	Calls    []ToolCall
	// Odds maps the likeliest first tokens, as the server spelt them, to their
	// probabilities. It is empty unless the call was to Decide and the server told.
	Odds  map[string]float64
	Usage Usage
	// Provider and Model say who answered a call with a Choice, as the server told it.
	Provider, Model string
	// Offered lists the integrations' tools that the model could have called.
	Offered []Grant
}

// Usage counts the tokens of model calls.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// Cost is in dollars, at the prices in the settings.
	Cost float64 `json:"cost,omitempty"`
}

// Add counts more calls.
func (u *Usage) Add(more Usage) {
	u.InputTokens += more.InputTokens
	u.OutputTokens += more.OutputTokens
	u.Cost += more.Cost
}

// Failure is why a step did not succeed. Its message is Bobbin's own wording,
// safe to show and to keep: a provider's text never goes into it.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Message string      `json:"message"`
	// RetryAfter is how long the other side asked to be left alone.
	RetryAfter time.Duration `json:"-"`
	// Transient is set for a broken connection or a server's error, which may pass. So may
	// every timeout and rate limit, whether or not it is set.
	Transient bool `json:"-"`
}

func (f *Failure) Error() string { return f.Message }

// FailureKind sorts failures for retries and for the run's record.
type FailureKind string

// The kinds of failure.
const (
	// FailInvalid is a template, value or model reply that does not fit.
	FailInvalid FailureKind = "invalid"
	// FailLimit is a run past one of its limits. Nothing recovers from it.
	FailLimit FailureKind = "limit"
	// FailNoModel is a model that is not configured. It is never retried.
	FailNoModel     FailureKind = "no_model"
	FailProvider    FailureKind = "provider"
	FailRateLimited FailureKind = "rate_limited"
	FailTimeout     FailureKind = "timeout"
	// FailInterrupted is a task that is not Repeatable, and whose outcome is unknown.
	FailInterrupted FailureKind = "interrupted"
	// FailConflict is a task that another run was ahead of, and that did nothing.
	FailConflict FailureKind = "conflict"
)
