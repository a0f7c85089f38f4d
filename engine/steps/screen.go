package steps

import (
	"fmt"
	"html"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/guard"
	"github.com/bobbin/bobbin/engine/internal/value"
)

// screener is an action that puts text through guardrails, which may take a wait.
type screener interface {
	// rules returns the sets that apply, in order. Any may be nil.
	rules(v visit, outgoing bool) []*guard.Rules
	// screened goes on with the result, and returns like start.
	screened(v visit, result screened) (*value.Object, error)
}

var (
	_ screener = (*speaker)(nil)
	_ screener = (*inputCheck)(nil)
)

// screened is a text after its guardrails: as they have left it, or their refusal.
type screened struct {
	text              string
	outgoing, refused bool
}

// screen applies the rules that a text has not yet passed.
func (v visit) screen(s engine.Screening) (*value.Object, error) {
	action := v.step.action.(screener)
	for sets := action.rules(v, s.Outgoing); s.Passed < len(sets); s.Passed++ {
		rules := sets[s.Passed]
		if rules == nil {
			continue
		}
		var allowed bool
		if s.Text, allowed = rules.Check(s.Text); !allowed || s.Outgoing && hiddenByMarkup(s.Text, rules) {
			return action.screened(v, screened{rules.Refusal(), s.Outgoing, true})
		}
		if call, needed := rules.Judge(s.Text); needed {
			v.record().Screening = &s
			v.Do(v.step.name, engine.Task{Model: &call})
			return nil, nil
		}
	}
	return action.screened(v, screened{s.Text, s.Outgoing, false})
}

var dropMarkup = strings.NewReplacer("*", "", "~~", "", "__", "", "`", "", `\`, "")

// hiddenByMarkup reports whether Markdown that has passed the rules would break them
// as a person reads it.
func hiddenByMarkup(text string, rules *guard.Rules) bool {
	read := html.UnescapeString(dropMarkup.Replace(text))
	if read == text {
		return false
	}
	cleaned, allowed := rules.Check(read)
	return !allowed || cleaned != read
}

// checked applies the rules that need no model to a text beside the main one, and
// returns nothing if they refuse it.
func checked(text string, sets ...*guard.Rules) string {
	for _, rules := range sets {
		var allowed bool
		if text, allowed = rules.Check(text); !allowed {
			return ""
		}
	}
	return text
}

// optional returns a text that can be done without, and nothing if the rules refuse
// it or would need a model to allow it.
func optional(text string, sets ...*guard.Rules) string {
	for _, rules := range sets {
		if _, needed := rules.Judge(text); needed {
			return ""
		}
	}
	return checked(text, sets...)
}

// checkedHistory leaves out or redacts what people have said against the rules.
func checkedHistory(history []engine.Message, rules *guard.Rules) []engine.Message {
	var kept []engine.Message
	for _, m := range history {
		allowed := true
		if m.Role == engine.RoleUser {
			m.Text, allowed = rules.Check(m.Text)
		}
		if allowed {
			kept = append(kept, m)
		}
	}
	return kept
}

// judged goes on with a screening once a model has judged it. A check that could not
// be made refuses.
func (v visit) judged(outcome engine.Outcome) (*value.Object, error) {
	s := *v.record().Screening
	v.record().Screening = nil
	if outcome.Failure != nil {
		v.Warn(fmt.Sprintf("a guardrail refused because it could not be checked: %s", outcome.Failure.Message))
	} else if guard.Allows(outcome.Completion) {
		s.Passed++
		return v.screen(s)
	}
	action := v.step.action.(screener)
	return action.screened(v, screened{action.rules(v, s.Outgoing)[s.Passed].Refusal(), s.Outgoing, true})
}

// speaker is the screener of a step whose text goes to the chat. Later steps read
// what was said, never what was held back.
type speaker struct{}

func (speaker) rules(v visit, _ bool) []*guard.Rules { return []*guard.Rules{v.flow.guardrails.Output} }

func (speaker) screened(v visit, result screened) (*value.Object, error) {
	v.say(result.text, v.flow.guardrails.Output)
	return value.NewObject().Set("text", result.text), nil
}
