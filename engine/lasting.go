package engine

// Scope says who shares a variable that outlives its conversation.
type Scope string

// The scopes. Both lie within one workflow.
const (
	UserScope     Scope = "user"
	WorkflowScope Scope = "workflow"
)

// Lasting is the variables of one scope, as they were last read.
type Lasting struct {
	// Values may be nil.
	Values *Object
	// Revision changes with every Update.
	Revision int
}

// Update writes variables of one scope, if that is still at the revision that they were
// worked out from. It happens at most once, however often it is repeated. Its result is
// empty, or a failure of the kind FailConflict.
type Update struct {
	Scope    Scope   `json:"scope"`
	Revision int     `json:"revision"`
	Values   *Object `json:"values"`
}
