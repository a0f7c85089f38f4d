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
	library := &Library{Agents: readAgents(folder, "agents"), Files: bundled{}}
	var definitions []*Definition
	for _, path := range paths {
		content, _ := starterFiles.ReadFile(path)
		if definition, _ := Load(path, content, nil, library); definition != nil {
			definitions = append(definitions, definition)
		}
	}
	return definitions
})

// bundled is the starters' own data/ and commands/.
type bundled struct{}

func (bundled) Read(path string) ([]byte, error) {
	content, err := starterFiles.ReadFile("starters/" + path)
	return content, withoutPath(err)
}

// StarterCollections holds the documents that the starters search, in a folder for
// each collection.
func StarterCollections() fs.FS {
	folder, _ := fs.Sub(starterFiles, "starters/collections")
	return folder
}
