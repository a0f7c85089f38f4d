package template_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/engine/internal/template"
	"github.com/bobbin/bobbin/engine/internal/value"
)

var repeat = strings.Repeat

func TestParseLimits(t *testing.T) {
	for _, c := range []struct {
		most    int
		text    func(n int) string
		message string
	}{
		{100, func(n int) string { return "{{ a | trim }}{{ a" + repeat(" | trim", n-1) + " }}" }, "more than 100 filters"},
		{20, func(n int) string { return "{{ [" + repeat("1,", n) + "] }}" }, "more than 20 items"},
		{20, func(n int) string { return "{{ {1: (2, 3)} }}" + repeat("{{ [1] }}", n-3) }, "more than 20 items"},
		{99, func(n int) string { return "{{" + repeat("(", n) + "1" + repeat(")", n) + "}}" }, "nested more than 100 deep"},
		{99, func(n int) string { return "{{ " + repeat("not ", n) + "1 }}" }, "nested more than 100 deep"},
		{99, func(n int) string { return "{{ " + repeat("-", n) + "1 }}" }, "nested more than 100 deep"},
		{99, func(n int) string { return "{{ 1" + repeat(" if 1", n) + " }}" }, "nested more than 100 deep"},
		{99, func(n int) string { return "{{ " + repeat("1 if 0 else ", n) + "1 }}" }, "nested more than 100 deep"},
		{99, func(n int) string { return repeat("{% if 1 %}", n) + repeat("{% endif %}", n) }, "nested more than 100 deep"},
	} {
		parse(t, c.text(c.most))
		if _, err := template.Parse(c.text(c.most + 1)); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%s: got %v, want %s", c.text(4), err, c.message)
		}
	}
}

func TestLongChainsAreNotNesting(t *testing.T) {
	checkText(t, nil, "{{ 0"+repeat(" + 1", 5000)+" }}", "5000")
	checkText(t, nil, "{{ 0"+repeat(" or 0", 5000)+" }}", "0")
	checkText(t, nil, "{% if 0 %}"+repeat("{% elif 0 %}", 500)+"{% else %}a{% endif %}", "a")
}

func TestRunLimits(t *testing.T) {
	const tooLarge, tooMuch = "larger than 256 KB", "more than 32 MB"
	scope := value.NewObject().
		Set("full", repeat("a", 256<<10)).
		Set("huge", repeat("a", 4<<20)).
		Set("json", `"`+repeat("a", 64<<10-2)+`"`).
		Set("rows", slices.Repeat([]any{[]any{int64(1)}}, 5000)).Get

	checkText(t, scope, "{{ full }}", repeat("a", 256<<10))
	checkText(t, scope, "{{ json | fromjson | length }}", "65534")
	checkText(t, scope, "{{ huge | upper | truncate(5) }} {{ huge[-2:] }} {{ huge | length }}", "AA... aa 4194304")

	for text, want := range map[string]string{
		`{{ full }}.`:                   tooLarge,
		`{{ full ~ "." }}`:              tooLarge,
		`{{ [full] }}`:                  tooLarge,
		`{{ huge }}`:                    tooLarge,
		repeat("a", 256<<10+1):          tooLarge,
		`{{ (json ~ " ") | fromjson }}`: "at most 64 KiB",

		`{{ rows | map(attribute="a", default=huge) }}`:                     tooLarge,
		`{{ rows | map(attribute="a", default=huge) | string }}`:            tooMuch,
		`{{ rows | map(attribute="a", default=huge) | join }}`:              tooMuch,
		`{{ rows | map(attribute="a", default=huge) | max }}`:               tooMuch,
		`{{ rows | join(huge) }}`:                                           tooMuch,
		`{{ rows | selectattr("0", "in", rows) }}`:                          tooMuch,
		`{{ rows | tojson(9223372036854775807) }}`:                          tooMuch,
		`{{ rows | tojson(huge) }}`:                                         tooMuch,
		`{{ huge | list | length }}`:                                        tooMuch,
		`{{ full | replace("a", full) }}`:                                   tooMuch,
		`{{ "a"` + repeat(` | replace("a", "aaaaaaaaaaaaaaaa")`, 99) + `}}`: tooMuch,
		`{{ (huge` + repeat(" ~ huge", 99) + `)[0] }}`:                      tooMuch,
		`{{ (rows` + repeat(" + rows", 99) + `)[0] }}`:                      tooMuch,
	} {
		parsed := parse(t, text)
		if _, err := parsed.Value(scope, 256<<10); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %s", text, err, want)
		}
	}
}
