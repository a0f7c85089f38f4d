package schema_test

import (
	"strings"
	"testing"

	"github.com/bobbin/bobbin/engine/nodes/internal/schema"
	"github.com/bobbin/bobbin/engine/source"
)

func TestCheck(t *testing.T) {
	const review = "{type: object, required: [notes], properties: {notes: {type: array, items: " +
		"{required: [level], properties: {level: {type: string, enum: [low, high]}, line: {type: [integer, null]}}}}}}"
	for _, c := range []struct{ schema, output, want string }{
		{"", "anything", ""},
		{review, `{"notes": [{"level": "low", "line": null}, {"level": "high", "line": 2.0}], "extra": 1}` + "\n", ""},
		{review, "Looks fine.", "it is not JSON"},
		{review, "", "it is not JSON"},
		{review, "[]", "output must be of type object, not a list"},
		{review, "{}", "output.notes is required"},
		{review, `{"notes": null}`, "output.notes must be of type array, not nothing"},
		{review, `{"notes": [{"level": "low"}, 1]}`, "output.notes[1] must be of type object, not a number"},
		{review, `{"notes": [{"level": "Low"}]}`, `output.notes[0].level must be low or high, not "Low"`},
		{review, `{"notes": [{"level": "low", "line": 1.5}]}`, "output.notes[0].line must be of type integer or null, not a number"},
		{"{type: string, enum: [yes, 1]}", "yes\n", ""},
		{"{type: string, enum: [yes, 1]}", `"yes"`, ""},
		{"{type: string, enum: [yes, 1]}", "1", ""},
		{"{type: string, enum: [yes, 1]}", "no", `output must be yes or 1, not "no"`},
		{"{type: number}", "1.5\n", ""},
		{"{type: number}", `"1.5"`, "output must be of type number, not text"},
		{"{type: boolean}", "false", ""},
		{"{type: boolean}", "0", "output must be of type boolean, not a number"},
	} {
		file := source.Parse("s.yaml", []byte(c.schema))
		root, _ := file.Root()
		got := ""
		if err := schema.Load(root).Check(c.output); err != nil {
			got = strings.TrimPrefix(err.Error(), "the output does not fit output_schema: ")
		}
		if got != c.want || len(file.Problems()) > 0 {
			t.Errorf("%q: got %q, want %q\n%s", c.output, got, c.want, file.Problems())
		}
	}
}
