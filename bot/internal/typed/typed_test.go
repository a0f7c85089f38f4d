package typed_test

import (
	"testing"

	"github.com/bobbin/bobbin/bot/internal/typed"
	"github.com/bobbin/bobbin/engine"
)

func TestRun(t *testing.T) {
	for _, c := range []struct {
		text, name, rest string
		ok               bool
	}{
		{"run quiz", "quiz", "", true},
		{"  RUN\u00a0`quiz`,\nlevel two ", "quiz", "level two", true},
		{"run “Sign off” now", "Sign off", "now", true},
		{"run", "", "", true},
		{"running late", "", "", false},
		{"", "", "", false},
	} {
		if name, rest, ok := typed.Run(c.text); name != c.name || rest != c.rest || ok != c.ok {
			t.Errorf("%q: got %q, %q, %v", c.text, name, rest, ok)
		}
	}
}

func TestInputs(t *testing.T) {
	for _, c := range []struct{ text, inputs, rest string }{
		{`tag=v1 note="two words" ship it`, `{"tag":"v1","note":"two words"}`, "ship it"},
		{`note=“as a phone types it” empty=`, `{"note":"as a phone types it","empty":""}`, ""},
		{"ship tag=v1", `{}`, "ship tag=v1"},
	} {
		inputs, rest := typed.Inputs(c.text)
		if got, _ := inputs.MarshalJSON(); string(got) != c.inputs || rest != c.rest {
			t.Errorf("%q: got %s and %q", c.text, got, rest)
		}
	}
}

func TestDecision(t *testing.T) {
	for text, want := range map[string]engine.Decision{
		"Approve.":           {Approve: true},
		"y":                  {Approve: true},
		"No":                 {},
		"reject: too costly": {Reason: "too costly"},
	} {
		if got, ok := typed.Decision(text); !ok || got != want {
			t.Errorf("%q: got %+v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"approved?", "yes, but later", "no idea", "do not reject", ""} {
		if got, ok := typed.Decision(text); ok {
			t.Errorf("%q was taken for %+v", text, got)
		}
	}
}

func TestResponse(t *testing.T) {
	for text, want := range map[string]engine.Decision{
		" use the blue one ":   {Approve: true, Response: "use the blue one"},
		"Reject; wrong branch": {Reason: "wrong branch"},
	} {
		if got := typed.Response(text); got != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}
