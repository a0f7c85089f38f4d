package workflows

import (
	"cmp"
	"slices"
	"strings"
)

// Summary says on one line what the workflow does, or else when to use it, from the
// description's "Does:" and "Use when:". Without those it is the description's first line.
func (d *Definition) Summary() string {
	parts := labelled(d.Description)
	first, _, _ := strings.Cut(strings.TrimSpace(d.Description), "\n")
	return cmp.Or(strings.Join(parts["does"], " "), strings.Join(parts["use when"], " "), first)
}

// labelled maps each label of a description, in lower case, to its words. An indented line
// continues the one above it.
func labelled(description string) map[string][]string {
	words, current := map[string][]string{}, ""
	for line := range strings.Lines(description) {
		label, text, _ := strings.Cut(line, ":")
		if label = strings.ToLower(strings.TrimSpace(label)); slices.Contains([]string{"use when", "triggers", "does", "not for"}, label) {
			current, line = label, text
		} else if line[0] != ' ' && line[0] != '\t' {
			current = ""
		}
		words[current] = append(words[current], strings.Fields(line)...)
	}
	return words
}
