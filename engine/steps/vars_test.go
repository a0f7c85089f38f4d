package steps_test

import (
	"testing"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
)

func TestVariablesOutliveTheRun(t *testing.T) {
	text := "vars: {count: {type: number, default: 0}, last: {type: string}}" + chain(
		`kind: reply, text: "{{ vars.count }} ({{ vars.last }})"`,
		`kind: set, values: {count: "{{ vars.count + 1 }}", last: "{{ input.message }}"}`,
		`kind: reply, text: "{{ vars.count }} ({{ b.last }})"`)
	first := start(t, text, "one")
	first.wantSuccess("0 ()", "1 (one)")
	first.wantOutput("b", `{"count": 1, "last": "one"}`)
	if len(effectsOf[engine.SaveVars](first)) == 0 {
		t.Error("the variables were not saved")
	}
	startWith(t, text, engine.Request{Message: "two"}, first.Vars).wantSuccess("1 (one)", "2 (two)")
}

func TestWhatAnotherDefinitionStoredIsKeptButNotMisread(t *testing.T) {
	stored := value.NewObject().Set("count", "many").Set("foreign", true)
	p := startWith(t, "vars: {count: {type: number, default: 7}}"+chain(`kind: reply, text: "{{ vars }}"`), engine.Request{}, stored)
	p.wantSuccess(`{"count": 7}`)
	same(t, value.Text(p.Vars), `{"count": "many", "foreign": true}`)
}

func TestSetChecksTypesStrictly(t *testing.T) {
	samples := map[string]string{"string": `"5"`, "number": "5", "boolean": "true", "list": "[5]", "object": `{"a": 5}`}
	for holds := range samples {
		declared := "vars: {v: {type: " + holds + "}}"
		for given, sample := range samples {
			p := start(t, declared+chain(`kind: set, values: {v: "{{ input.message | fromjson }}"}`), sample)
			if given == holds {
				p.wantOutput("a", `{"v": `+sample+`}`)
			} else {
				p.wantFailure(`variable "v" has the type ` + holds)
			}
			for _, text := range []string{
				declared + chain("kind: set, values: {v: "+sample+"}"),
				"vars: {v: {type: " + holds + ", default: " + sample + "}}" + chain("kind: reply, text: Hi"),
			} {
				if _, problems := load(text); problems.HasErrors() != (given != holds) {
					t.Errorf("%s\ngives:\n%s", text, problems)
				}
			}
		}
	}
}

func TestSetFromNothing(t *testing.T) {
	set := func(holds string) *play {
		return start(t, "vars: {v: {type: "+holds+"}}"+chain(`kind: set, values: {v: "{{ input.body.absent }}"}`), "")
	}
	set("string").wantOutput("a", `{"v": ""}`)
	set("list").wantOutput("a", `{"v": []}`)
	set("object").wantOutput("a", `{"v": {}}`)
	set("number").wantFailure("needs a value")
}

func TestSetWritesAllAtOnceOrNothing(t *testing.T) {
	const declared = "vars: {x: {type: number, default: 1}, y: {type: number, default: 2}, z: {type: object}}"
	p := start(t, declared+chain(`kind: set, values: {x: "{{ vars.y }}", y: "{{ vars.x }}", z: {all: ["{{ vars.x }}", 010, "x{{ 1 }}"]}}`), "")
	same(t, value.Text(p.Vars), `{"x": 2, "y": 1, "z": {"all": [1, 10, "x1"]}}`)

	p = start(t, declared+chain(`kind: set, values: {x: 5, y: "{{ input.message }}"}`), "6")
	p.wantFailure(`variable "y"`)
	same(t, p.Vars.Len(), 0)
}

func TestAWholeFloatReadsTheSameBeforeAndAfterAWait(t *testing.T) {
	const read = `kind: reply, text: "{{ ['a', 'b'][vars.n] }} {{ a.n is integer }}"`
	text := "vars: {n: {type: number}}" + chain(`kind: set, values: {n: "{{ 0.5 + 0.5 }}"}`, read, "kind: ask, ask: confirm, question: Q", read)
	start(t, text, "").tap(0).wantSuccess("b true", "b true")
}
