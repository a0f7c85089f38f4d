package engine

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
