package substitution_test

import (
	"strings"
	"testing"

	"github.com/bobbin/bobbin/engine/nodes/internal/substitution"
)

var outputs = map[string]string{
	"run-tests": " 3 failed\n", "echo": `$ARGUMENTS \$ $run-tests.output`,
	"plan": `{"title": " Go ", "n": 12345678901234567, "ok": false, "none": null, "more": {"z": 1, "a": ["<b>"]}}`,
}

var values = substitution.Values{
	Arguments: "`id` $(x) $plan.output", ArtifactsDir: "/art", Inputs: map[string]string{"env": "prod", "dry-run": "yes"},
	Output: func(id string) string { return outputs[id] }, Round: 2, RecallItems: `[{"id":"m"}]`, RecallTrace: "t1",
	LoopPrevOutput: "before", LoopUserInput: "typed", RejectionReason: "too long",
}

func TestExpand(t *testing.T) {
	for text, want := range map[string]string{
		"<$ARGUMENTS>":             "<`id` $(x) $plan.output>",
		"$ARTIFACTS_DIR/plan.md":   "/art/plan.md",
		"$inputs.env, $inputs.no.": "prod, .",
		"$inputs.dry-run":          "yes",
		"$inputs.env-backup":       "prod-backup",
		"[$run-tests.output]":      "[ 3 failed\n]",
		"$run-tests.output. Next":  " 3 failed\n. Next",
		"$echo.output":             outputs["echo"],
		"[$plan.output.title]":     "[ Go ]",
		"$plan.output.more.z":      `{"z":1,"a":["<b>"]}.z`,
		"round $converge.round.":   "round 2.",

		"$plan.output.n $plan.output.ok":                          "12345678901234567 false",
		"$plan.output.none$plan.output.missing$skipped.output.a":  "",
		"$memory.recall.items $memory.recall.trace":               `[{"id":"m"}] t1`,
		"$LOOP_PREV_OUTPUT $LOOP_USER_INPUT $REJECTION_REASON":    "before typed too long",
		`\$ARGUMENTS \$plan.output \$DIRECTIVES.verify \$5 \n`:    `$ARGUMENTS $plan.output $DIRECTIVES.verify $5 \n`,
		"$5 $HOME ${x} $ $ARGUMENTS_FILE $plan.outputs $inputs. ": "$5 $HOME ${x} $ $ARGUMENTS_FILE $plan.outputs $inputs. ",
	} {
		if got, warnings, err := substitution.Parse(text).Expand(values); got != want || warnings != nil || err != nil {
			t.Errorf("%q gives %q, %q, %v; want %q", text, got, warnings, err, want)
		}
	}
}

func TestWhatARunLacksIsEmpty(t *testing.T) {
	got, _, _ := substitution.Parse("$converge.round|$memory.recall.items|$memory.recall.trace|$a.output").Expand(substitution.Values{})
	if got != "|[]||" {
		t.Errorf("got %q", got)
	}
}

func TestAFieldOfProseIsEmptyAndWarns(t *testing.T) {
	if got, warnings, _ := substitution.Parse("$run-tests.output.count").Expand(values); got != "" || len(warnings) != 1 {
		t.Errorf("got %q with %q", got, warnings)
	}
}

func TestDirectives(t *testing.T) {
	for name, word := range map[string]string{"verify": "tests", "continue": "destructive", "confirm": "where you looked", "review": "merge"} {
		if got, _, _ := substitution.Parse("$DIRECTIVES." + name).Expand(values); !strings.Contains(got, word) {
			t.Errorf("%s gives %q", name, got)
		}
	}
}

func TestATextCannotGrowWithoutBound(t *testing.T) {
	large := substitution.Values{Arguments: strings.Repeat("x", 1<<20)}
	if _, _, err := substitution.Parse(strings.Repeat("$ARGUMENTS ", 17)).Expand(large); err == nil {
		t.Error("17 MB were accepted")
	}
}

func TestABodyTakesOnlyTheRound(t *testing.T) {
	const kept = `echo \$HOME \\ $ARGUMENTS $plan.output $inputs.env \$converge.round $converge.rounds `
	for round, want := range map[int]string{0: kept + `""`, 3: kept + `"3"`} {
		if got := substitution.Body(kept + `"$converge.round"`).Expand(round); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
