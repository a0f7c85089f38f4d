package engine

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
