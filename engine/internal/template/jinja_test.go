package template_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/engine/internal/template"
	"github.com/bobbin/bobbin/engine/internal/value"
)

// samples pairs templates with what Jinja 3.1 renders from the same names, given
// a chainable undefined, lists in place of generators, and value.Text for printing.
type samples struct {
	Names *value.Object
	Cases map[string][][2]string
}

func readSamples(t testing.TB) (all samples) {
	t.Helper()
	data, err := os.ReadFile("testdata/jinja.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &all); err != nil {
		t.Fatal(err)
	}
	return all
}

func parse(t testing.TB, text string) *template.Template {
	t.Helper()
	parsed, err := template.Parse(text)
	if err != nil {
		t.Fatalf("Parse(%.80q): %v", text, err)
	}
	return parsed
}

func checkText(t *testing.T, scope template.Scope, text, want string) {
	t.Helper()
	if got, err := parse(t, text).Text(scope); err != nil || got != want {
		t.Errorf("%.200q\n got %.200q, %v\nwant %.200q", text, got, err, want)
	}
}

func TestAgreesWithJinja(t *testing.T) {
	all := readSamples(t)
	for topic, cases := range all.Cases {
		t.Run(topic, func(t *testing.T) {
			for _, c := range cases {
				checkText(t, all.Names.Get, c[0], c[1])
			}
		})
	}
}

func TestDiffersFromJinja(t *testing.T) {
	scope := readSamples(t).Names.Get
	for text, want := range map[string]string{
		`{{ null | length }} {{ null | list }} {{ null | items }} {{ 1 in null }} [{{ null[1:] }}]`: "0 [] [] false []",
		`{{ gone | int }} {{ gone | float(2) }} {{ gone | tojson }}`:                                "0 2 null",
		`{{ order.items is undefined }} {{ {"items": 1}.items }}`:                                   "true 1",
		`{{ (1, 2) == [1, 2] }} {{ {"1": "a"}[1] }} {{ {1: "a"} | list }}`:                          `true a ["1"]`,
		`{{ "y" if order.lines | selectattr("gone") else "n" }}`:                                    "n",
		`{{ name is defined if 1 else 0 }} {{ 1234567890 | truncate(4) }}`:                          "true 1...",
		`{{ "\ud83d\ude00" }} {{ "\é" }} {{ name[:2.0] }}`:                                          `😀 \é Zo`,
	} {
		checkText(t, scope, text, want)
	}
}

// TestDocumentedExamples renders each table row of the reference page that ends
// in a template and its result.
func TestDocumentedExamples(t *testing.T) {
	page, err := os.ReadFile("../../../docs/templates.md")
	if err != nil {
		t.Fatal(err)
	}
	declared := regexp.MustCompile("(?s)```json\n(.*?)```").FindSubmatch(page)
	rows := regexp.MustCompile("(?m)\\| `([^`]*{[{%#][^`]*)` \\| `([^`]*)` \\|$").FindAllStringSubmatch(string(page), -1)
	if declared == nil || len(rows) == 0 {
		t.Fatal("found no examples")
	}
	vars, err := value.FromJSON(string(declared[1]))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		checkText(t, value.NewObject().Set("vars", vars).Get, strings.ReplaceAll(row[1], `\|`, "|"), row[2])
	}
}
