package steps

import (
	"fmt"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

var routerKind = kind{fields: []string{"branches", "input", "model", "min_confidence"}, load: loadRouter}

// router has a model choose a branch by its description. It is a decision of one poll.
type router struct{ decision }

func loadRouter(l *loader, fields source.Fields) action {
	r := &router{l.decision(fields)}
	p := poll{name: "branch", form: pollChoice, instructions: "Which of these fits the message best?"}
	p.loadLabels(l, "a branch", l.declarations(fields.Require("branches"), 2, 10))
	r.polls = []poll{p}
	return r
}

func (r *router) branches() []string { return r.polls[0].labels }

func (*router) outputs() []string {
	return []string{"branch", "reason", "confidence", "probabilities", "engine", "fallback_reason"}
}

func (r *router) start(v visit) (*value.Object, error) { return r.begin(v, r) }

func (r *router) resume(v visit, outcome engine.Outcome) (*value.Object, error) {
	return r.hear(v, r, outcome)
}

func (r *router) brief(open []poll) (string, shape) {
	return "Choose the one branch that fits the user's message best. " + onlyToSort + "\n\n" + open[0].menu(), shape{
		{name: "branch", holds: "string", required: true, options: r.branches()},
		{name: "reason", holds: "string", required: true, description: "One short sentence"},
	}
}

// output also takes a bare label, which small models often give.
func (r *router) output(s standing, open []poll, reply string) (*value.Object, error) {
	result, _ := s.answers.At("branch").(*value.Object)
	reason := ""
	if len(open) > 0 {
		if object, ok := objectIn(reply); ok {
			reply, reason = value.Text(object.At("branch")), value.Text(object.At("reason"))
		}
		label := open[0].find(reply)
		if label < 0 {
			return nil, fmt.Errorf("the model did not choose %s", hint.Or(r.branches()))
		}
		result = open[0].answer(label)
	}
	return s.sign(value.NewObject().
		Set("branch", result.At("answer")).Set("reason", reason).
		Set("confidence", result.At("confidence")).Set("probabilities", result.At("probabilities")), open), nil
}
