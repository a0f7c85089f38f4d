// Package label compares what a person has typed with the labels of options.
package label

import (
	"slices"
	"strings"
)

// Find finds the option whose label typed text is, and returns its position from 0.
// It ignores outer space and, unless that tells two labels apart, case.
func Find(options []string, text string) (int, bool) {
	text = strings.TrimSpace(text)
	position := slices.Index(options, text)
	if position < 0 {
		position = slices.IndexFunc(options, func(label string) bool { return Is(label, text) })
	}
	return position, position >= 0
}

// straighten undoes the curly quotes that phones and Slack put into typed text.
var straighten = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`).Replace

// Is reports whether typed text is a label, whatever its case and the shape of its quotes.
func Is(label, text string) bool {
	return len(text) <= 3*len(label) && strings.EqualFold(straighten(label), straighten(text))
}
