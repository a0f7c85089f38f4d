package workflows_test

import (
	"testing"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/workflows"
)

func TestSummary(t *testing.T) {
	for description, want := range map[string]string{
		"":                                   "",
		"\nGreets you\nby name.":             "Greets you",
		"use WHEN: it rains\nand more prose": "it rains",
		"Use when: a: b\n  Triggers: \"go\"": "a: b",
		"Use when: a\nDoes: one,\n      two\nInputs: x\n  and y\nNOT for: z\n\n  A note.\n": "one, two",
	} {
		definition := workflows.Definition{Workflow: &engine.Workflow{Description: description}}
		if got := definition.Summary(); got != want {
			t.Errorf("%q gives %q, want %q", description, got, want)
		}
	}
}
