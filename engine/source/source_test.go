package source_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

// field parses a file and returns its key v.
func field(t *testing.T, text string) (source.Node, *source.File) {
	t.Helper()
	file := source.Parse("f.yaml", []byte(text))
	root, ok := file.Root()
	if !ok {
		t.Fatal(file.Problems())
	}
	return root.OpenFields().Get("v"), file
}

func TestScalars(t *testing.T) {
	// A nil result means one error.
	for name, c := range map[string]struct {
		read func(source.Node) any
		want map[string]any
	}{
		"Text": {func(n source.Node) any { return n.Text() },
			map[string]any{"007": "007", "1.10": "1.10", "No": "No", "": "", "~": "", "[a]": nil, "{{ a }}": nil}},
		"Bool": {func(n source.Node) any { return n.Bool(true) },
			map[string]any{"False": false, "off": false, `"no"`: false, "YES": true, "": true, "0": nil, "[]": nil}},
		"Int": {func(n source.Node) any { return n.Int(0, 1000, 7) },
			map[string]any{"010": 10, "1_000": 1000, `"5"`: 5, "5.0": 5, "": 7, "1001": nil, "-1": nil, "1.5": nil, "1e30": nil, "{}": nil}},
		"Float": {func(n source.Node) any { return n.Float(0, 1, 0.5) },
			map[string]any{".25": 0.25, "1": 1.0, "": 0.5, "1.01": nil, ".nan": nil, "0,5": nil}},
		"Duration": {func(n source.Node) any { return n.Duration(time.Hour, 48*time.Hour, 0) },
			map[string]any{"1h": time.Hour, "1.5H": 90 * time.Minute, "1d 12h": 36 * time.Hour, "3599s": nil, "2d1s": nil, "3": nil, "-2h": nil, "2 hours": nil}},
		"Email": {func(n source.Node) any { return n.Email() },
			map[string]any{"Ana@Example.com": "ana@example.com", "ana": nil, "a@b.c, d@e.f": nil, `"{{a}}@b.c"`: nil}},
		"Value": {func(n source.Node) any { return value.Text(n.Value()) },
			map[string]any{"{b: [010, 0x10, 1.50, True, yes, ~, 2026-01-31]}": `{"b": [10, 16, 1.5, true, "yes", null, "2026-01-31"]}`, ".inf": nil}},
	} {
		for written, want := range c.want {
			node, file := field(t, "v: "+written)
			got, problems := c.read(node), file.Problems()
			if want == nil && len(problems) != 1 || want != nil && (got != want || len(problems) > 0) {
				t.Errorf("%s of %s: got %v, want %v\n%s", name, written, got, want, problems)
			}
		}
	}
}

func TestAnErrorWithinTextPointsAtItsCharacterInEveryStyle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "n", " ", "\n", "\t", `"`, "'", `\`, "é", "😀", "\u00a0", "\x01", "#", "&", "!", ": ", "X", "some words "}
	styles := []yaml.Style{0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle}
	for range 2000 {
		parts := make([]string, random.IntN(20))
		for i := range parts {
			parts[i] = pieces[random.IntN(len(pieces))]
		}
		text := "a" + strings.Join(parts, "")
		scalar := &yaml.Node{Kind: yaml.ScalarNode, Value: text + "XZ" + text, Style: styles[random.IntN(len(styles))]}
		if random.IntN(2) == 0 {
			scalar.Anchor = "aX"
		}
		written, err := yaml.Marshal(map[string]*yaml.Node{"v": scalar})
		if err != nil {
			t.Fatal(err)
		}
		node, file := field(t, string(written))
		node.ErrorWithin(strings.Index(node.Text(), "XZ"), "here")
		at := file.Problems()[0]
		if line := []rune(strings.Split(string(written), "\n")[at.Line-1]); !strings.HasPrefix(string(line[at.Column-1:]), "XZ") {
			t.Fatalf("%s\nin\n%s", at, written)
		}
	}
}

func TestALongLineIsCutAroundTheColumn(t *testing.T) {
	node, file := field(t, "{a: "+strings.Repeat("é", 5000)+", v: X, b: "+strings.Repeat("b", 5000)+"}")
	node.Errorf("here")
	lines := strings.Split(file.Problems()[0].String(), "\n")
	shown := []rune(lines[1])
	if lines[0] != "f.yaml:1:5010: here" || len(shown) > 300 || shown[strings.Index(lines[2], "^")] != 'X' {
		t.Errorf("got\n%s", file.Problems())
	}
}

func TestAnErrorInAnAnchorIsReportedOnce(t *testing.T) {
	node, file := field(t, "a: &a {n: many}\nv: [*a, *a, {<<: *a}]")
	for _, item := range node.List() {
		clean := item.Checkpoint()
		if item.Fields("n").Get("n").Int(0, 1, 0); clean() {
			t.Error("a checkpoint missed the error")
		}
	}
	if len(file.Problems()) != 1 {
		t.Errorf("got\n%s", file.Problems())
	}
}
