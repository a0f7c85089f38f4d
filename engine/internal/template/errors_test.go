package template_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/engine/internal/template"
)

func TestMistakes(t *testing.T) {
	// A ‸ marks where the error must point.
	for marked, want := range map[string]string{
		`{{ 2 ‸* 3 }}`:                   "the operator * is not allowed",
		`{{ (4 ‸/ 2) }}`:                 "the operator / is not allowed",
		`{{ [7 ‸// 2] }}`:                "the operator // is not allowed",
		`{% if 7 ‸% 2 %}{% endif %}`:     "the operator % is not allowed",
		`{{ a[2 ‸** 8] }}`:               "the operator ** is not allowed",
		`{{ range‸(3) }}`:                "calls are not allowed",
		`{{ a.upper‸() }}`:               "calls are not allowed",
		`{% ‸for a in b %}{% endfor %}`:  "loops are not allowed",
		`{% ‸set a = $ %}`:               "{% set %} is not allowed",
		`{% ‸macro f() %}{% endmacro %}`: "macros are not allowed",
		`{% ‸include "a" %}`:             "includes are not allowed",
		`{% ‸comment %}`:                 `unknown tag "comment"`,
		`{% if a %}{% ‸elseif b %}`:      `unknown tag "elseif"; did you mean`,

		`{% ‸%}`:                                   `unexpected "%}"; expected if or raw`,
		`a {% ‸if b %}c`:                           "never closed; expected {% endif %}",
		`{% ‸endif %}`:                             "has no {% if %}",
		`{% ‸endraw %}`:                            "has no {% raw %}",
		`{% if a %}{% else %}{% ‸elif b %}`:        "else comes last",
		`{% if a %}{% else ‸if b %}{% endif %}`:    `expected "%}"`,
		`a ‸{% raw %} b`:                           "never closed; expected {% endraw %}",
		`a ‸{# b`:                                  "never closed; expected #}",
		`{{ a‸`:                                    `ends too soon; expected "}}"`,
		`{{ [a, ‸`:                                 "ends too soon; expected a value",
		`{{ ‸}}`:                                   "expected a value",
		`{{ a ‸} b`:                                `unexpected "}"; expected "}}"`,
		`{{ (a ‸}}`:                                `unexpected "}}"; expected ")"`,
		`{{ [a ‸b] }}`:                             `expected "," or "]"`,
		`{{ a ‸"b" }}`:                             "unexpected string",
		`{{ a. ‸}}`:                                "expected a field's name",
		`{{ a[‸] }}`:                               "expected a value",
		`{% if a ‸= 1 %}`:                          "compare with ==",
		`{{ a ‸&& b }}`:                            "and, or and not",
		`{{ ‸!a }}`:                                "and, or and not",
		`{{ a ‸$ b }}`:                             `unexpected character "$"`,
		`{{ ‸$a }}`:                                `unexpected character "$"`,
		`{{ a‸?}}`:                                 `unexpected character "?"`,
		`{{ ‸@"a" }}`:                              `unexpected character "@"`,
		`{{ a ‸;`:                                  `unexpected character ";"`,
		`{{ a ‸\\ }}`:                              `unexpected character "\\"`,
		`{{ ‸“a” }}`:                               "straight quotes",
		"é\r\n{{ a\r\n‸# b }}":                     `unexpected character "#"`,
		`{{ ‸"a\" }}`:                              "string is never closed",
		`{{ ‸"C:\users" }}`:                        `bad escape \u`,
		`{{ ‸"\ud800" }}`:                          `bad escape \ud800`,
		`{{ ‸007 }}`:                               "malformed number",
		`{{ ‸1_ }}`:                                "malformed number",
		`{{ ‸3rd }}`:                               "malformed number",
		`{{ ‸9223372036854775808 }}`:               "too large",
		`{{ ‸1e999 }}`:                             "too large",
		`{{ a | ‸lengt }}`:                         `unknown filter "lengt"; did you mean "length"?`,
		`{{ a is ‸defind }}`:                       `unknown test "defind"; did you mean "defined"?`,
		`{{ a | truncate(‸lengt=3) }}`:             `truncate: unknown argument "lengt"; did you mean "length"?`,
		`{{ a | upper(‸1) }}`:                      "upper takes no arguments",
		`{{ a | trim(1, ‸2) }}`:                    "trim takes only one argument",
		`{{ a | round(1, 2, ‸3) }}`:                "round takes at most 2 arguments",
		`{{ a | ‸replace("b") }}`:                  `replace needs its argument "new"`,
		`{{ a | join(",", ‸d=";") }}`:              `argument "d" twice`,
		`{{ a | join(d=",", ‸"b") }}`:              "expected name=value",
		`{{ a is ‸divisibleby }}`:                  `divisibleby needs its argument "num"`,
		`{{ a | ‸map("upper") }}`:                  `write map(attribute="name")`,
		`{{ a | selectattr("b", ‸"equals", 1) }}`:  `unknown test "equals"; did you mean "equalto"?`,
		`{{ a | selectattr("b", ‸"gt") }}`:         `gt needs its argument "other"`,
		`{{ a | selectattr("b", "defined", ‸1) }}`: "defined takes no arguments",
	} {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := template.Parse(before + after)
		mistake, ok := errors.AsType[*template.Error](err)
		if !ok || mistake.Offset != len(before) || !strings.Contains(mistake.Error(), want) {
			t.Errorf("%q\n got %#v\nwant offset %d and %q", marked, err, len(before), want)
		}
	}
}

func TestFailures(t *testing.T) {
	scope := readSamples(t).Names.Get
	for expression, want := range map[string]string{
		`name + 1`:            "cannot add text and a number",
		`gone + 1`:            "cannot add an undefined value and a number",
		`nums - null`:         "cannot subtract nothing from a list",
		`-name`:               "a leading + or - needs a number, got text",
		`name < 1`:            "cannot compare text with a number",
		`[1, "a"] | max`:      "cannot compare text with a number",
		`1 in name`:           "cannot look for a number in text",
		`name in 1`:           "cannot look for text in a number",
		`order[1:]`:           "a slice needs a list or text, got an object",
		`nums["a":]`:          "a slice needs a whole number, got text",
		`nums[::0]`:           "a slice's step cannot be 0",
		`{nums: 1}`:           "an object's key cannot be a list",
		`1 | length`:          "length needs a list, an object or text, got a number",
		`nums | items`:        "items needs an object, got a list",
		`"1.5" | round`:       "round needs a number, got text",
		`1 | round(0, nums)`:  `round's method must be "common", "ceil" or "floor"`,
		`name | truncate(2)`:  "truncate needs a length no shorter than its ending, and a leeway of 0 or more",
		`name is odd`:         "the test odd needs a number, got text",
		`1 is divisibleby 0`:  "divisibleby cannot divide by 0",
		`"inf" | float`:       "float needs a finite number",
		`name | fromjson`:     "fromjson was given text that is not valid JSON",
		`"" | fromjson`:       "fromjson was given text that is not valid JSON",
		`"1 2" | fromjson`:    "fromjson cannot read this JSON: more text follows the value",
		`order | fromjson`:    "fromjson needs text, got an object",
		`name | join(-order)`: "a leading + or - needs a number, got an object",

		`nums | truncate(3, leeway=0)`:     "truncate needs text, got a list",
		`grid | selectattr(0, name)`:       "selectattr was given an unknown test",
		`grid | selectattr(0, "g" ~ "t")`:  "selectattr was given the wrong number of arguments for its test",
		`9223372036854775807 + 1`:          "a number is too large",
		`-9223372036854775807 - 2`:         "a number is too large",
		`(-9223372036854775807 - 1) | abs`: "a number is too large",
		`9223372036854775807 | round(-1)`:  "a number is too large",
		`"9223372036854775808" | int`:      "a number is too large",
		`1e19 | int`:                       "a number is too large",
		`1e308 + 1e308`:                    "a number is too large",
	} {
		parsed := parse(t, "{{ "+expression+" }}")
		_, textErr := parsed.Text(scope)
		_, valueErr := parsed.Value(scope, 256<<10)
		if textErr == nil || textErr.Error() != want || !errors.Is(valueErr, textErr) {
			t.Errorf("%s\n got %v and %v\nwant %s", expression, textErr, valueErr, want)
		}
	}
}
