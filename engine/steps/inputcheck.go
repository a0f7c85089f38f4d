package steps

import (
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/guard"
	"github.com/bobbin/bobbin/engine/internal/value"
)

var _ engine.Refuser = (*flow)(nil)

// Refuses implements engine.Refuser, with the input rules that need no model.
func (f *flow) Refuses(typed string) (string, bool) {
	_, allowed := f.guardrails.Input.Check(typed)
	return f.guardrails.Input.Refusal(), !allowed
}

// inputCheck checks a run's message before any step sees it.
type inputCheck struct{}

func (inputCheck) outputs() []string { return nil }

func (inputCheck) start(v visit) (*value.Object, error) {
	return v.screen(engine.Screening{Text: v.Run.Request.Message})
}

func (inputCheck) rules(v visit, _ bool) []*guard.Rules {
	return []*guard.Rules{v.flow.guardrails.Input}
}

func (inputCheck) screened(v visit, result screened) (*value.Object, error) {
	if result.refused {
		v.Run.Request.Message = ""
		v.Say("", result.text)
	} else {
		// The history may be from a workflow with other rules.
		v.Run.Request.Message, v.Run.Request.History = result.text, checkedHistory(v.Run.Request.History, v.flow.guardrails.Input)
	}
	return value.NewObject().Set("refused", result.refused), nil
}

func (inputCheck) next(v visit, output *value.Object) *step {
	if output.At("refused") == true {
		return nil
	}
	return v.flow.opening(v.Pass)
}
