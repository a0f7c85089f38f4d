package workflows

import (
	"io/fs"
	"strings"
)

// StarterKit returns what a home needs to have a starter as its own, by path within the home:
// the workflow, its tests, its agents, its data and the collections that it or its agents name.
func StarterKit(starter *Definition) map[string][]byte {
	kit := map[string][]byte{"workflows/" + starter.Name + ".yaml": []byte(starter.Text)}
	if tests, err := (bundled{}).Read(starter.Name + ".test.yaml"); err == nil {
		kit["workflows/"+starter.Name+".test.yaml"] = tests
	}
	for path := range starter.Files {
		kit[path], _ = bundled{}.Read(path)
	}
	texts := []string{starter.Text}
	for _, agent := range starter.Agents {
		kit[agent.Path] = []byte(agent.Text)
		texts = append(texts, agent.Text)
	}
	written := strings.Join(texts, "\n")
	// Embedded files can always be read.
	_ = fs.WalkDir(StarterCollections(), ".", func(path string, entry fs.DirEntry, _ error) error {
		if collection, _, _ := strings.Cut(path, "/"); !entry.IsDir() && strings.Contains(written, collection) {
			kit["collections/"+path], _ = fs.ReadFile(StarterCollections(), path)
		}
		return nil
	})
	return kit
}
