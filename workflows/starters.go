package workflows

import (
	"embed"
	"io/fs"
	"sync"
)

//go:embed starters
var starterFiles embed.FS

// starters loads the bundled workflows. The tests keep them free of problems.
var starters = sync.OnceValue(func() []*Definition {
	paths, _ := fs.Glob(starterFiles, "starters/*.yaml")
	folder, _ := fs.Sub(starterFiles, "starters/agents")
	agents := readAgents(folder, "agents")
	var definitions []*Definition
	for _, path := range paths {
		content, _ := starterFiles.ReadFile(path)
		if definition, _ := Load(path, content, nil, agents); definition != nil {
			definitions = append(definitions, definition)
		}
	}
	return definitions
})

// StarterCollections holds the documents that the starters search, in a folder for
// each collection.
func StarterCollections() fs.FS {
	folder, _ := fs.Sub(starterFiles, "starters/collections")
	return folder
}
