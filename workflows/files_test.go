package workflows_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/bobbin/bobbin/engine/source"
	"github.com/bobbin/bobbin/workflows"
)

const greeting = `description: Grüße 😀
steps:
  first:
    kind: reply
    title: Greeting
    text: |
      Hello,
      {{ input.message }}
  second: {kind: reply, title: Greeting, text: Bye}
edges:
  - {from: start, to: first}
  - {from: first, to: second}
`

func utf16(t testing.TB, order unicode.Endianness, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func mustLoad(t testing.TB, text string) *workflows.Definition {
	t.Helper()
	definition, problems := workflows.Load("w.yaml", []byte(text), nil, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return definition
}

func TestEveryWayOfSavingGivesTheSameDefinitionAndProblems(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	broken := strings.Replace(greeting, "input.message", "input.mesage", 1)
	_, wantProblems := workflows.Load("w.yaml", []byte(broken), nil, nil)
	for name, save := range map[string]func(string) string{
		"BOM":       func(text string) string { return "\ufeff" + text },
		"CRLF":      crlf,
		"CR":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16 LE": func(text string) string { return utf16(t, unicode.LittleEndian, crlf(text)) },
		"UTF-16 BE": func(text string) string { return utf16(t, unicode.BigEndian, text) },
	} {
		if got := mustLoad(t, save(greeting)); got.Text != greeting || got.Version != mustLoad(t, greeting).Version {
			t.Errorf("%s gives version %s of %q", name, got.Version, got.Text)
		}
		if _, got := workflows.Load("w.yaml", []byte(save(broken)), nil, nil); len(got) != 1 || got.String() != wantProblems.String() {
			t.Errorf("%s gives\n%swant\n%s", name, got, wantProblems)
		}
	}
}

func TestAnchorsAndMergeKeysGiveTheSameRun(t *testing.T) {
	const shared = `
x-base: &base {kind: reply, title: Overridden, text: Overridden}
x-titled: &titled {<<: *base, title: Greeting}
steps:
  &one first:
    text: "Hello,\n{{ input.message }}"
    <<: *titled
  <<: {second: {<<: [{text: Bye}, *titled, *base]}}
edges:
  - {from: start, to: *one}
  - {from: *one, to: second}`
	want := []string{"Greeting: Hello,\nAna", "Greeting: Bye"}
	for _, text := range []string{greeting, shared} {
		if diff := cmp.Diff(want, play(mustLoad(t, text), "Ana", nil).said); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTheVersionFollowsTheNameAndTheText(t *testing.T) {
	moved, _ := workflows.Load("elsewhere/w.yml", []byte(greeting), nil, nil)
	renamed, _ := workflows.Load("v.yaml", []byte(greeting), nil, nil)
	version := mustLoad(t, greeting).Version
	if moved.Version != version || renamed.Version == version || mustLoad(t, greeting+"#").Version == version {
		t.Errorf("got %s, moved %s, renamed %s", version, moved.Version, renamed.Version)
	}
}

func padded(size int) string { return greeting + "#" + strings.Repeat("x", size-len(greeting)-1) }

func nested(depth int) string {
	return greeting + "x-deep: " + strings.Repeat("[", depth) + strings.Repeat("]", depth)
}

func bomb(level string) string {
	var text strings.Builder
	text.WriteString("x-0: &a0 {a: b}\n")
	for i := range 25 {
		fmt.Fprintf(&text, "x-%d: &a%[1]d "+level+"\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	return text.String() + greeting
}

func TestFilesThatAreRefusedWhole(t *testing.T) {
	mustLoad(t, padded(source.MaxSize))
	mustLoad(t, nested(64))
	for name, c := range map[string]struct{ text, want string }{
		"too large":          {padded(source.MaxSize + 1), "larger than the limit of 1 MB"},
		"too large as UTF-8": {utf16(t, unicode.LittleEndian, greeting+"#"+strings.Repeat("語", 400_000)), "larger than the limit of 1 MB"},
		"alias bomb":         {bomb("[%s]"), "aliases expand the file"},
		"merge bomb":         {bomb("{<<: [%s]}"), "aliases expand the file"},
		"long text repeated": {"a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 50) + "]", "aliases expand the file"},
		"merged into itself": {"steps: &a {<<: *a}", "the alias *a contains itself"},
		"too deep":           {nested(65), "more than 64 levels"},
		"far too deep":       {nested(200_000), "depth"},
		"Latin-1":            {"steps:\n  a: Gr\xfc\xdfe", "w.yaml:2:8: this character is not UTF-8"},
		"UTF-16 without BOM": {utf16(t, unicode.LittleEndian, "steps: {}")[2:], "save the file as UTF-8"},
		"Markdown fence":     {"```yaml\n" + greeting + "```", "remove the Markdown code fence"},
		"no-break space":     {strings.Replace(greeting, "title: ", "title:\u00a0", 1), "w.yaml:5:11: invalid YAML: this is a no-break space"},
		"a list":             {"- steps", "the workflow must be a map"},
	} {
		definition, problems := workflows.Load("w.yaml", []byte(c.text), nil, nil)
		if definition != nil || len(problems) != 1 || !strings.Contains(problems[0].Summary(), c.want) {
			t.Errorf("%s: want one error with %q, got:\n%s", name, c.want, problems)
		}
	}
}

func TestAFloodOfErrorsIsCutOff(t *testing.T) {
	_, problems := workflows.Load("w.yaml", []byte(largeFiles["unknown keys"](50_000)), nil, nil)
	if text := problems.String(); len(problems) != 201 || !strings.Contains(text, "too many errors") || len(text) > 200_000 {
		t.Errorf("got %d problems in %d bytes", len(problems), len(text))
	}
}
