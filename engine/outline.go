package engine

// Outline is the shape of a workflow, for drawing it.
type Outline struct {
	// Boxes are in the order of the file.
	Boxes  []Box   `json:"boxes"`
	Arrows []Arrow `json:"arrows"`
}

// Box is a step, an agent or a node.
type Box struct {
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
	// Kind is as in the file, or "agent".
	Kind string `json:"kind"`
	// Parent is the for_each or the loop that it stands in, if any.
	Parent string `json:"parent,omitempty"`
}

// Arrow is an edge or a dependency. In the steps format, From may be "start" and To "end".
type Arrow struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Kind is then, branch, error, transfer, delegate or depends.
	Kind string `json:"kind"`
	// Label is the name of a branch.
	Label string `json:"label,omitempty"`
	// Parent is as in a Box, and tells one "start" or "end" from another.
	Parent string `json:"parent,omitempty"`
}
