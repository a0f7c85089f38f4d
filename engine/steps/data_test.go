package steps_test

import (
	"fmt"
	"strings"
	"testing"
)

const tables = `
x-data/people.csv: "Team;email\nsales;ana@example.com\nops;bo@example.com"
x-data/limits.yaml: "travel: {most: 500}"
data: {people: data/people.csv, limits: ./data/limits.yaml}`

func TestTemplatesReadData(t *testing.T) {
	start(t, tables+chain(`kind: reply, text: "{{ (data.people | selectattr('Team', 'eq', input.message) | first).email }} {{ data.limits.travel.most + 1 }}"`), "ops").
		wantSuccess("bo@example.com 501")
}

func TestALargeTableCanBeFilteredAndGoneThrough(t *testing.T) {
	table := fmt.Sprintf("x-data/t.csv: %q\ndata: {t: data/t.csv}\nlimits: {max_steps: 1000}", "id,text\n"+series(400, "#,"+strings.Repeat("x", 1000), "\n"))
	p := start(t, table+chain(`kind: reply, text: "{{ data.t | selectattr('id', 'eq', '7') | list | length }}"`,
		`kind: for_each, items: "{{ data.t }}", steps: {say: {kind: reply, text: "{{ item.id if index == 399 else '' }}"}}`), "")
	p.wantSuccess("1", "400")
}

func TestAStepMayBeNamedDataWhereThereIsNone(t *testing.T) {
	start(t, `{entry: data, edges: [{from: data, to: b}], steps: {data: {kind: reply, text: Hi}, b: {kind: reply, text: "{{ data.text }}"}}}`, "").
		wantSuccess("Hi", "Hi")
}

func TestReferencesToDataAreChecked(t *testing.T) {
	say := func(expression string) string { return `kind: reply, text: "{{ ` + expression + ` }}"` }
	for step, want := range map[string]string{
		say("data.peple"):                        `data has no field "peple"; did you mean "people"?`,
		say("people"):                            `did you mean "data.people"?`,
		say("data.people.email"):                 `data.people is a list, which has no field "email"`,
		say("data.limits.travel.max"):            `data.limits.travel has no field "max"`,
		say("data.people[0].team"):               `warning: the table has no column "team"; its file spells it "Team"`,
		say("data.people | selectattr('Email')"): `its file spells it "email"`,
		`kind: for_each, items: "{{ data.people }}", steps: {b: {` + say("item.team") + `}}`: `its file spells it "Team"`,
	} {
		if _, problems := load(tables + chain(step)); len(problems) != 1 || !strings.Contains(problems[0].Summary(), want) {
			t.Errorf("%s\nwant %s, got:\n%s", step, want, problems)
		}
	}
}

func TestASpreadsheetsNumbersAreWarnedOfWhereTheyCount(t *testing.T) {
	const cell = `{{ (data.t | first).limit`
	for _, c := range []struct {
		written, workflow string
		warnings          int
	}{
		{"12,5", chain(`kind: reply, text: "` + cell + ` | float }}"`), 1},
		{"$1,200", chain(`kind: for_each, items: "{{ data.t }}", steps: {b: {kind: reply, text: "{{ item.limit | int }}"}}`), 1},
		{"1 200", fork(`kind: condition, branches: [{name: over, when: {left: 9, op: gt, right: "`+cell+` }}"}}]`, "over", "else"), 1},
		{"12.5", chain(`kind: reply, text: "` + cell + ` | float }}"`), 0},
		{"12,5", chain(`kind: reply, text: "` + cell + ` }}"`), 0},
	} {
		_, problems := load(`x-data/t.csv: "kind;limit\nfood;1\ntravel;` + c.written + `"` + "\ndata: {t: data/t.csv}" + c.workflow)
		if len(problems) != c.warnings || problems.HasErrors() {
			t.Errorf("%s gives\n%s", c.written, problems)
		}
	}
}
