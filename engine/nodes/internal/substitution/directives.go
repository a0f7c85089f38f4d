package substitution

import (
	"maps"
	"slices"
)

// directives are the working rules that $DIRECTIVES.NAME stands for.
var directives = map[string]string{
	"verify": "Do not call a change to code finished until you have run something that exercises it: " +
		"the tests, the type checker, the build or the changed command itself. Say what you ran and what it showed.",
	"continue": "Carry on from one step to the next for as long as you need nothing from a person. " +
		"Stop only when you are blocked, or before you do something destructive.",
	"confirm": "Point out whatever you could not confirm, and say where you looked for it.",
	"review": "Report only the problems that should block a merge. For each, give the file and the line, " +
		"the reason it is wrong, and a way to show that it fails.",
}

// Directives lists the names of the directives in order.
func Directives() []string { return slices.Sorted(maps.Keys(directives)) }

// IsDirective reports whether there is a directive of that name.
func IsDirective(name string) bool { return directives[name] != "" }
