package steps

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/guard"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

// agent is an agent in a flow. A holder answers the person and keeps the
// conversation. A pipeline agent only hands its text to the next step. An agent that
// is delegated to works inside the step of the one that asked it.
type agent struct {
	persona
	pipeline bool
	// task, if present, takes the conversation's place for a pipeline agent.
	task     text
	taskNode source.Node
	handoffs []handoff
}

var _ resumer = (*agent)(nil)

func (*agent) outputs() []string { return []string{"text"} }

// start also goes on after a wait for a server's Retry-After.
func (a *agent) start(v visit) (*value.Object, error) {
	if len(v.record().Dialogues) > 0 {
		return v.atWork().proceed()
	}
	input := v.Run.Request.Message
	if a.task.present() {
		var err error
		if input, err = a.task.render(v); err != nil {
			return nil, err
		}
	}
	return v.engage(v.step.name, input)
}

// engage sets an agent to work on a text, once its guardrails have let that through.
func (v visit) engage(name, input string) (*value.Object, error) {
	record := v.record()
	record.Dialogues = append(record.Dialogues, &engine.Dialogue{Agent: name})
	return v.screen(engine.Screening{Text: input})
}

// shift is the agent that is at work in a step, with its dialogue.
type shift struct {
	visit
	*agent
	dialogue *engine.Dialogue
	// delegated is set unless it is the step's own agent.
	delegated bool
}

func (v visit) atWork() shift {
	dialogues := v.record().Dialogues
	top := dialogues[len(dialogues)-1]
	return shift{visit: v, agent: v.flow.steps[top.Agent].action.(*agent), dialogue: top, delegated: len(dialogues) > 1}
}

// speaks reports whether the agent's text goes to the chat.
func (s shift) speaks() bool { return !s.delegated && !s.pipeline }

func (s shift) streams() bool {
	return s.speaks() && s.guardrails.Output == nil && s.flow.guardrails.Output == nil
}

// shownRules apply to what the chat sees of the agent's words.
func (s shift) shownRules() []*guard.Rules {
	return []*guard.Rules{s.guardrails.Output, s.flow.guardrails.Output}
}

func (*agent) rules(v visit, outgoing bool) []*guard.Rules {
	switch s := v.atWork(); {
	case !outgoing:
		return []*guard.Rules{s.guardrails.Input}
	case s.speaks():
		return s.shownRules()
	default:
		return []*guard.Rules{s.guardrails.Output}
	}
}

func (*agent) screened(v visit, result screened) (*value.Object, error) {
	s := v.atWork()
	if result.outgoing || result.refused {
		return s.deliver(result)
	}
	if !s.delegated {
		v.record().Input = value.NewObject().Set("model", s.model).Set("input", result.text)
	}
	s.dialogue.Messages = s.briefing(result.text)
	return s.think()
}

// deliver ends an agent's work with its text, or with a refusal in its place.
func (s shift) deliver(result screened) (*value.Object, error) {
	switch {
	case s.delegated:
		record := s.record()
		record.Dialogues = record.Dialogues[:len(record.Dialogues)-1]
		return s.atWork().answer(result.text)
	case result.outgoing && s.speaks():
		s.say(result.text, s.shownRules()...)
		s.Hold(s.step.name)
	case !result.outgoing && !s.task.present():
		if s.Unhear(); s.speaks() {
			s.Say("", result.text)
		}
	}
	return value.NewObject().Set("text", result.text), nil
}

// think has the model go on from the dialogue so far.
func (s shift) think() (*value.Object, error) {
	if err := s.dialogue.Check(); err != nil {
		return nil, err
	}
	call := engine.ModelCall{Alias: s.model, Messages: slices.Clone(s.dialogue.Messages), Stream: s.streams(), Tools: s.ownTools()}
	for _, g := range s.grants {
		call.Grants = append(call.Grants, g.Grant)
	}
	return nil, s.callModel(call)
}

func (*agent) resume(v visit, outcome engine.Outcome) (*value.Object, error) {
	switch s := v.atWork(); {
	case outcome.Completion != nil:
		return s.consider(outcome.Completion)
	case outcome.Found != nil && len(outcome.Found.Passages) == 0:
		return s.answer("Nothing was found.")
	case outcome.Found != nil:
		return s.answer(searchContext(v.Refer(outcome.Found.Passages), outcome.Found.Passages))
	case outcome.ToolResult != nil && outcome.ToolResult.IsError:
		return s.answer("Error: " + outcome.ToolResult.Text)
	case outcome.ToolResult != nil:
		return s.answer(outcome.ToolResult.Text)
	case outcome.Verdict.Ruling == engine.Approved:
		return s.carryOut(true)
	default:
		return s.answer("The person declined, so this was not done. " + optional(outcome.Verdict.Reason, s.flow.guardrails.Input, s.guardrails.Input))
	}
}

// consider takes a model's message: its answer, or its calls of tools.
func (s shift) consider(completion *engine.Completion) (*value.Object, error) {
	if len(completion.Calls) == 0 {
		if strings.TrimSpace(completion.Text) == "" {
			return nil, errors.New("the model wrote no answer")
		}
		if completion.CutShort {
			s.Warn(fmt.Sprintf("agent %q: the model stopped at its length limit", s.dialogue.Agent))
		}
		return s.screen(engine.Screening{Outgoing: true, Text: completion.Text})
	}
	// What it wrote on the way has been seen, and must be finished.
	if s.streams() {
		s.say(completion.Text)
	}
	s.dialogue.Take(completion)
	return s.carryOut(false)
}

// answer gives the current call its result.
func (s shift) answer(result string) (*value.Object, error) {
	s.dialogue.Answer(result)
	return s.proceed()
}

// proceed goes on to the next call or, with none left, to the model.
func (s shift) proceed() (*value.Object, error) {
	if len(s.dialogue.Pending) > 0 {
		return s.carryOut(false)
	}
	return s.think()
}

const transferredTo = "transferred_to"

func (*agent) next(v visit, output *value.Object) *step {
	if target, transferred := output.At(transferredTo).(string); transferred {
		return v.flow.steps[target]
	}
	return v.step.then
}
