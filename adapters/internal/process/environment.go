// Package process runs child processes without the bot's secrets, and ends all that they start.
package process

import (
	"os"
	"slices"
	"strings"
)

// Environment returns the bot's own entries for the search path, the home, the locale and the
// named variables. It is never nil, which would pass everything on. From its first use, a
// child cannot look the rest up in its parent, as far as the system lets that be prevented.
func Environment(variables []string) []string {
	conceal()
	allowed := append([]string{"PATH", "HOME", "LANG", "LANGUAGE"}, variables...)
	passed := []string{}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "LC_") || slices.ContainsFunc(allowed, func(other string) bool { return sameVariable(name, other) }) {
			passed = append(passed, entry)
		}
	}
	return passed
}
