package workflows_test

import (
	"testing"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/workflows"
)

func TestLabels(t *testing.T) {
	for _, c := range []struct {
		description, summary string
		labels               workflows.Labels
	}{
		{"", "", workflows.Labels{}},
		{"\nGreets you\nby name.", "Greets you", workflows.Labels{}},
		{"use WHEN: it rains\nand more prose", "it rains", workflows.Labels{UseWhen: "it rains"}},
		{
			"Use when: a: b\nTriggers: \"go\"\nDoes: one,\n      two\nInputs: x\n  and y\nNOT for: z\n\n  A note.\n", "one, two",
			workflows.Labels{UseWhen: "a: b", Triggers: `"go"`, Does: "one, two", NotFor: "z"},
		},
	} {
		definition := workflows.Definition{Workflow: &engine.Workflow{Description: c.description}}
		if definition.Labels() != c.labels || definition.Summary() != c.summary {
			t.Errorf("%q gives %q and %q", c.description, definition.Labels(), definition.Summary())
		}
	}
}
