package workflows

import (
	"embed"
	"io/fs"
	"sync"
)

//go:embed starters/*.yaml
var starterFiles embed.FS

// starters loads the bundled workflows. The tests keep them free of problems.
var starters = sync.OnceValue(func() []*Definition {
	paths, _ := fs.Glob(starterFiles, "starters/*.yaml")
	var definitions []*Definition
	for _, path := range paths {
		content, _ := starterFiles.ReadFile(path)
		if definition, _ := Load(path, content, nil); definition != nil {
			definitions = append(definitions, definition)
		}
	}
	return definitions
})
