package steps

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

var classifyKind = kind{fields: []string{"questions", "input", "model", "min_confidence"}, load: loadClassify}

// classify has a model answer questions about its input.
type classify struct{ decision }

var _ detailer = (*classify)(nil)

var (
	validPollName = regexp.MustCompile(`^[a-z0-9_]+$`)
	// classifyOutputs are those that it has besides its questions.
	classifyOutputs = []string{"engine", "fallback_reason"}
)

func loadClassify(l *loader, fields source.Fields) action {
	c := &classify{l.decision(fields)}
	seen := map[string]bool{}
	for _, item := range l.declarations(fields.Require("questions"), 1, 10) {
		c.polls = append(c.polls, l.poll(item.Called("a question"), seen))
	}
	return c
}

func (l *loader) poll(node source.Node, seen map[string]bool) poll {
	fields := node.Fields("name", "type", "instructions", "options", "levels")
	name, instructions := fields.Require("name"), fields.Require("instructions")
	instructions.TextUpTo(maxTemplate)
	p := poll{
		name:         l.uniqueName("question", name, seen),
		form:         fields.RequireOneOf("type", "question type", pollChoice, pollYesNo, pollScore),
		instructions: instructions.Word(),
	}
	switch {
	case slices.Contains(classifyOutputs, p.name):
		name.Errorf("%q is an output of every classify step; choose another name for this question", p.name)
	case p.name != "" && !validPollName.MatchString(p.name):
		name.Errorf("invalid question name %s; use lowercase letters, digits and underscores", hint.Quote(p.name))
		l.current.vague = true
	}
	switch p.form {
	case pollChoice:
		p.loadLabels(l, "an option", fields.Require("options").ListOf(2, 20))
		forbid(fields, "only a score question has levels", "levels")
	case pollScore:
		p.loadLabels(l, "a level", fields.Require("levels").ListOf(2, 10))
		forbid(fields, "only a choice question has options", "options")
	case pollYesNo:
		p.labels = []string{"yes", "no"}
		forbid(fields, "a yes_no question has its two answers already", "options", "levels")
	}
	return p
}

func (c *classify) outputs() []string {
	var names []string
	for _, p := range c.polls {
		names = append(names, p.name)
	}
	return append(names, classifyOutputs...)
}

func (c *classify) details(output string) []string {
	if slices.Contains(classifyOutputs, output) {
		return nil
	}
	return []string{"answer", "confidence", "probabilities", "position"}
}

func (c *classify) start(v visit) (*value.Object, error) { return c.begin(v, c) }

func (c *classify) resume(v visit, outcome engine.Outcome) (*value.Object, error) {
	return c.hear(v, c, outcome)
}

func (*classify) brief(open []poll) (string, shape) {
	var task strings.Builder
	var reply shape
	task.WriteString("Answer each of these questions about the user's message. " + onlyToSort + "\n")
	for _, p := range open {
		fmt.Fprintf(&task, "\n%s: %s\n%s", p.name, p.instructions, p.menu())
		field := outputField{name: p.name, holds: "string", required: true, options: p.labels}
		if p.form == pollYesNo {
			field.holds, field.options = "boolean", nil
		}
		reply = append(reply, field)
	}
	return task.String(), reply
}

// output also takes a bare label, if only one question was open.
func (c *classify) output(s standing, open []poll, reply string) (*value.Object, error) {
	written, ok := objectIn(reply)
	if !ok && len(open) == 1 {
		written = value.NewObject().Set(open[0].name, reply)
	}
	output := value.NewObject()
	for _, p := range c.polls {
		entry, decided := s.answers.Get(p.name)
		if !decided {
			label := p.find(value.Text(written.At(p.name)))
			if label < 0 {
				return nil, fmt.Errorf("the model did not answer %q with %s", p.name, hint.Or(p.labels))
			}
			entry = p.answer(label)
		}
		output.Set(p.name, entry)
	}
	return s.sign(output, open), nil
}
