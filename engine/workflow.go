// Package engine advances runs of workflows. It is a pure function of a
// workflow, a state and an input: it does no I/O and reads no clock, and all that
// it wants done comes back as effects.
package engine

// Workflow is a loaded definition in any format. It never changes.
type Workflow struct {
	Name        string
	Description string
	Format      Format
	Access      Access
	Triggers    []Trigger
	// Private carries a run that starts in a channel on in its person's direct messages.
	Private bool
	// Scopes are those of its variables that outlive a conversation.
	Scopes []Scope
	// Models are all that its nodes may call, for a Preflight.
	Models  []ModelUse
	Outline Outline
	Needs
	// FollowUps is set when people who have addressed the bot in a thread need
	// not mention it again there.
	FollowUps bool
	// ReadsMessage is set when the text that starts a run matters to it.
	ReadsMessage bool
	Limits       Limits
	// History is the most earlier messages that any step sends to a model.
	History int
	Flow    Flow
}

// MaxHistory is the most earlier messages that a workflow may ask for.
const MaxHistory = 20

// Flow is a format's scheduling: which step comes next, and what it does.
type Flow interface {
	// Start begins a new run.
	Start(p *Pass)
	// Continue goes on with a step whose wait has ended.
	Continue(p *Pass, step string, outcome Outcome)
}

// Resumer is a Flow whose runs can be taken up again after they have ended badly.
type Resumer interface {
	Resume(p *Pass)
}

// Stopper is a Flow with steps that must not be cut off.
type Stopper interface {
	// Stop cancels the run, at once or when those steps have ended.
	Stop(p *Pass)
}

// Equipper is a Flow with tasks on the host.
type Equipper interface {
	// Equip returns what a wait's task needs. The result shares nothing that changes.
	Equip(run *Run, wait *Wait) Equipment
}

// Format is the way in which a workflow is written.
type Format string

// The formats.
const (
	Steps Format = "steps"
	Nodes Format = "nodes"
)

// Outcome is how a wait ended. No field is set when a delay has passed.
type Outcome struct {
	// Task is the one that has ended, with its result as in TaskDone.
	Task       *Task
	Response   *Response
	Workspace  *Workspace
	Exit       *Exit
	Output     *Object
	Completion *Completion
	Found      *Found
	ToolResult *ToolResult
	Failure    *Failure
	Reply      *Reply
	Verdict    *Verdict
}

// Limits bound one run. For Steps and ModelCalls, zero means no bound.
type Limits struct {
	Steps      int
	ModelCalls int
	Handoffs   int
}

// Access says who may use a workflow, and where. An empty part restricts nothing.
type Access struct {
	Audience
	Channels []string
}

// Audience names people, by role or by lower-case email address.
type Audience struct {
	Roles   []string `json:"roles,omitempty"`
	Members []string `json:"members,omitempty"`
}

// Empty reports whether the audience names nobody.
func (a Audience) Empty() bool { return len(a.Roles) == 0 && len(a.Members) == 0 }

// The roles that every home has.
const (
	Admin  = "admin"
	Editor = "editor"
	// Viewer is held by every full member.
	Viewer = "viewer"
)

// Home lists the names in a team's settings that a workflow may refer to.
type Home struct {
	// Models are the chat models, and Deciders the decision models.
	Models, Deciders []string
	Roles            []string
	// Collections may lack some that have only ingested documents.
	Collections  []string
	Integrations []string
	Credentials  []string
}

// Files are a home's files that a workflow refers to. What is read through them is
// pinned with its definition.
type Files interface {
	// Read returns the file at a clean, relative path with slashes, under data/ or commands/.
	// An error is for the author and leaves the path out. It is fs.ErrNotExist if there is none.
	Read(path string) ([]byte, error)
}
