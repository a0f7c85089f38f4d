package workflows

import "io/fs"

// StarterTests returns the conversation tests of the starters, as NAME.test.yaml, by their names.
func StarterTests() map[string][]byte {
	paths, _ := fs.Glob(starterFiles, "starters/*.test.yaml")
	tests := map[string][]byte{}
	for _, path := range paths {
		tests[path[len("starters/"):]], _ = starterFiles.ReadFile(path)
	}
	return tests
}
