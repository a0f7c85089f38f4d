package steps_test

import (
	"testing"

	"github.com/bobbin/bobbin/engine"
)

func TestAReplyGoesWhereItIsSentUnlessItIsRefused(t *testing.T) {
	for to, want := range map[string]engine.Destination{
		"requester": {Requester: true}, "{slack: C024BE91L}": {Platform: "slack", Channel: "C024BE91L"},
	} {
		text := "guardrails: {output: [{deny: secret}], refusal: Withheld.}" + chain(`kind: reply, text: "{{ input.message }}", to: `+to)
		same(t, effectsOf[engine.Say](start(t, text, "Paid"))[0], engine.Say{Step: "a", Text: "Paid", To: want})
		same(t, effectsOf[engine.Say](start(t, text, "secret")), []engine.Say{{Step: "a", Text: "Withheld."}})
	}
}

func TestAReplyToTheRequesterIsAnAnswer(t *testing.T) {
	start(t, chain("kind: reply, text: Paid, to: requester"), "").wantSuccess("Paid")
	start(t, chain("kind: reply, text: Paid, to: {slack: C024BE91L}"), "").wantSuccess("Paid", silentNotice)
}
