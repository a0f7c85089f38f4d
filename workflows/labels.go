package workflows

import (
	"cmp"
	"strings"
)

// Labels are the parts of a description that start with "Use when:", "Triggers:", "Does:"
// and "NOT for:". Each is one line, and may be empty.
type Labels struct {
	UseWhen, Triggers, Does, NotFor string
}

// Labels reads the description's labels, in any letter case. An indented line continues
// the one above it.
func (d *Definition) Labels() Labels {
	var labels Labels
	parts := map[string]*string{"use when": &labels.UseWhen, "triggers": &labels.Triggers, "does": &labels.Does, "not for": &labels.NotFor}
	words := map[*string][]string{}
	var current *string
	for line := range strings.Lines(d.Description) {
		label, text, _ := strings.Cut(line, ":")
		if part := parts[strings.ToLower(strings.TrimSpace(label))]; part != nil {
			current, line = part, text
		} else if line[0] != ' ' && line[0] != '\t' {
			current = nil
		}
		words[current] = append(words[current], strings.Fields(line)...)
	}
	for _, part := range parts {
		*part = strings.Join(words[part], " ")
	}
	return labels
}

// Summary says on one line what the workflow does, or else when to use it. Without those
// labels it is the first line of the description.
func (d *Definition) Summary() string {
	labels := d.Labels()
	first, _, _ := strings.Cut(strings.TrimSpace(d.Description), "\n")
	return cmp.Or(labels.Does, labels.UseWhen, first)
}
