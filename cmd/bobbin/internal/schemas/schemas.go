// Package schemas describes Bobbin's files in JSON Schema, draft-07, for editors. A schema
// accepts all that its loader does, and catches the mistakes that need no other file to be seen.
package schemas

import "encoding/json"

// documents are the schemas, with the default first.
var documents = []struct {
	name, title string
	build       func() *schema
}{
	{"workflow", "Bobbin workflow", eitherFormat},
	{"steps", "Bobbin workflow of steps", stepsWorkflow},
	{"nodes", "Bobbin workflow of nodes", nodesWorkflow},
	{"agent", "Bobbin agent", agentFile},
	{"settings", "Bobbin settings", settingsFile},
	{"test", "Bobbin conversation tests", testFile},
}

// Names lists the schemas.
func Names() []string {
	var names []string
	for _, document := range documents {
		names = append(names, document.name)
	}
	return names
}

// JSON returns a schema, or false if none has the name.
func JSON(name string) ([]byte, bool) {
	for _, document := range documents {
		if document.name != name {
			continue
		}
		root := document.build()
		root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", document.title
		encoded, err := json.MarshalIndent(root, "", "  ")
		return append(encoded, '\n'), err == nil
	}
	return nil, false
}

func eitherFormat() *schema {
	steps, nodes := stepsWorkflow(), nodesWorkflow()
	either := &schema{
		Description: "A workflow. One that has `nodes` is a graph of nodes, and any other is a flow of steps.",
		If:          &schema{Type: []string{"object"}, Required: []string{"nodes"}},
		Then:        nodes,
		Else:        steps,
		Definitions: steps.Definitions.with(nodes.Definitions),
	}
	steps.Definitions, nodes.Definitions = nil, nil
	// An editor offers only the keys of the format that it sees, and must offer the one that switches.
	either.Properties = keys{"nodes": anything("The nodes of a graph, in place of `steps`.")}
	return either
}
