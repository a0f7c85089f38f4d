package engine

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
