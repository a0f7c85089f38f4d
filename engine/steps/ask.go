package steps

import (
	"errors"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/guard"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

var askKind = kind{
	fields:      []string{"ask", "question", "preface", "options", "progress", "scale", "items"},
	unsupported: []string{"hint", "pattern", "sample"},
	pauses:      true,
	load:        loadAsk,
}

const (
	maxPreface = 2000
	// maxCount bounds the numbers of a scale and of a progress mark.
	maxCount = 1_000_000
)

// ask puts one question to the person in the chat.
type ask struct {
	asks     engine.QuestionType
	question text
	preface  text
	options  operand
	scale    scale
	// current and total are nil without a progress mark.
	current, total operand
}

var _ resumer = (*ask)(nil)

type scale struct {
	least, most           int
	leastLabel, mostLabel text
}

func loadAsk(l *loader, fields source.Fields) action {
	asks := engine.QuestionType(fields.RequireOneOf("ask", "ask type",
		string(engine.Confirm), string(engine.Choice), string(engine.Multi), string(engine.Scale), string(engine.FreeText)))
	l.current.vague = asks == ""
	preface := l.textUpTo(fields.Get("preface"), maxPreface)
	if fields.Get("items").Written() {
		return loadQuiz(l, fields, asks, preface)
	}

	a := &ask{asks: asks, preface: preface, question: l.requiredText(fields, "question")}
	switch {
	case hasOptions(asks):
		a.options = l.options(fields.Require("options"))
	case asks == "":
		l.options(fields.Get("options"))
	default:
		forbid(fields, "only ask: choice and ask: multi have options", "options")
	}
	if asks == engine.Scale || asks == "" {
		a.scale = l.scale(fields.Get("scale"))
	} else {
		forbid(fields, "only ask: scale has a scale", "scale")
	}
	if progress := fields.Get("progress"); progress.Present() {
		a.loadProgress(l, progress)
	}
	return a
}

func hasOptions(asks engine.QuestionType) bool { return asks == engine.Choice || asks == engine.Multi }

func (l *loader) scale(node source.Node) scale {
	clean := node.Checkpoint()
	fields := node.Fields("min", "max", "min_label", "max_label")
	s := scale{least: fields.Get("min").Int(-maxCount, maxCount, 1), most: fields.Get("max").Int(-maxCount, maxCount, 5)}
	if s.least >= s.most && clean() {
		node.Errorf("a scale's min (%d) must be less than its max (%d)", s.least, s.most)
	}
	s.leastLabel, s.mostLabel = l.textUpTo(fields.Get("min_label"), maxPreface), l.textUpTo(fields.Get("max_label"), maxPreface)
	return s
}

func (a *ask) loadProgress(l *loader, node source.Node) {
	clean := node.Checkpoint()
	fields := node.Fields("current", "total")
	a.current, a.total = l.operand(fields.Require("current")), l.operand(fields.Require("total"))
	// What only a run can tell is taken at its most forgiving.
	current, known := a.current.constant()
	if !known {
		current = int64(1)
	}
	total, known := a.total.constant()
	if !known {
		total = int64(maxCount)
	}
	if _, err := readProgress(current, total); err != nil && clean() {
		node.Errorf("%v", err)
	}
}

func readProgress(current, total any) (engine.Progress, error) {
	current, _ = asNumber(current)
	total, _ = asNumber(total)
	at, atIsWhole := value.Whole(current)
	of, ofIsWhole := value.Whole(total)
	if !atIsWhole || !ofIsWhole || at < 1 || at > of || of > maxCount {
		return engine.Progress{}, errors.New(`"progress" needs whole numbers, with current from 1 to total`)
	}
	return engine.Progress{Current: int(at), Total: int(of)}, nil
}

func (*ask) outputs() []string { return unanswered().Keys() }

func (a *ask) start(v visit) (*value.Object, error) {
	r := renderer{visit: v}
	question := engine.Question{Type: a.asks, Preface: strings.TrimSpace(r.text(a.preface)), Text: r.text(a.question)}
	input := value.NewObject().Set("question", question.Text)
	var err error
	if a.options != nil {
		question.Options, err = readOptions(r.value(a.options))
		r.note(err)
		input.Set("options", value.Strings(question.Options))
	}
	if a.asks == engine.Scale {
		question.Range = engine.Range{
			Min: a.scale.least, MinLabel: r.text(a.scale.leastLabel),
			Max: a.scale.most, MaxLabel: r.text(a.scale.mostLabel),
		}
	}
	if a.current != nil {
		question.Progress, err = readProgress(r.value(a.current), r.value(a.total))
		r.note(err)
	}
	if strings.TrimSpace(question.Text) == "" {
		r.note(errors.New("the question is empty"))
	}
	if r.err != nil {
		return nil, r.err
	}
	v.record().Input = input
	v.Ask(v.step.name, question)
	return nil, nil
}

// resume screens only free text. Any other answer is in the author's own words.
func (a *ask) resume(v visit, outcome engine.Outcome) (*value.Object, error) {
	if a.asks == engine.FreeText {
		return v.screen(engine.Screening{Text: outcome.Reply.Text})
	}
	v.Hear(outcome.Reply.Text)
	output := unanswered().Set("answer", outcome.Reply.Text)
	switch {
	case hasOptions(a.asks):
		output.Set("selected", value.Strings(outcome.Reply.Selected))
	case a.asks == engine.Scale:
		output.Set("value", int64(outcome.Reply.Number))
	case a.asks == engine.Confirm:
		output.Set("confirmed", outcome.Reply.Confirmed)
	}
	return output, nil
}

func (*ask) rules(v visit, _ bool) []*guard.Rules { return []*guard.Rules{v.flow.guardrails.Input} }

func (a *ask) screened(v visit, result screened) (*value.Object, error) {
	if result.refused {
		v.Say("", result.text)
		return a.start(v)
	}
	v.Hear(result.text)
	return unanswered().Set("answer", result.text), nil
}

// unanswered holds a single question's outputs, all null.
func unanswered() *value.Object {
	return value.NewObject().Set("answer", nil).Set("selected", nil).Set("value", nil).Set("confirmed", nil)
}
