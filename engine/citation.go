package engine

// Source is a passage that a run has found.
type Source struct {
	// Ref is what a reply cites it by, in square brackets.
	Ref string `json:"ref"`
}
