package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/bobbin/bobbin/engine/internal/value"
)

// Pass is one call of Advance, as a Flow sees it. All changes to the run go
// through its methods, which gather the effects.
type Pass struct {
	State
	Now time.Time

	workflow *Workflow
	effects  []Effect
	saved    map[string]bool
}

// Begin opens a step's record. It fails when the run is at its limit of steps.
func (p *Pass) Begin(step, title string) *Failure {
	if limit := p.workflow.Limits.Steps; limit > 0 && len(p.Run.Steps) >= limit {
		return overLimit("max_steps", limit)
	}
	if p.Run.Steps == nil {
		p.Run.Steps = map[string]*Step{}
	}
	p.Run.Steps[step] = &Step{Order: len(p.Run.Steps) + 1, Title: title, StartedAt: p.Now}
	p.Step(step).Status = Running
	return nil
}

// Step returns the record of a step that has begun, for changing.
func (p *Pass) Step(name string) *Step {
	if !p.saved[name] {
		if p.saved == nil {
			p.saved = map[string]bool{}
		}
		p.saved[name] = true
		p.emit(SaveStep{Step: name})
	}
	return p.Run.Steps[name]
}

// Succeed closes a step's record with its output.
func (p *Pass) Succeed(step string, output *Object) {
	p.closeStep(step, Succeeded).Output = output.AsStored()
}

// Fail closes a step's record with its failure. The run goes on.
func (p *Pass) Fail(step string, failure *Failure) {
	p.closeStep(step, Failed).Failure = failure
}

func (p *Pass) closeStep(step string, status Status) *Step {
	record := p.Step(step)
	record.Status, record.EndedAt, record.Progress = status, p.Now, nil
	return record
}

// SetVar writes one of the conversation's variables.
func (p *Pass) SetVar(name string, v any) {
	p.Vars.Set(name, value.AsStored(v))
	p.emit(SaveVars{})
}

// Say adds a message to the conversation.
func (p *Pass) Say(step, text string) {
	p.Run.Replied = true
	p.emit(Say{Step: step, Text: text})
}

// Warn notes something on the run that did not stop it.
func (p *Pass) Warn(warning string) {
	p.Run.Warnings = append(p.Run.Warnings, warning)
}

// CallModel makes a step wait for a model. It fails when the run is at its limit
// of model calls.
func (p *Pass) CallModel(step string, call ModelCall) *Failure {
	if limit := p.workflow.Limits.ModelCalls; limit > 0 && p.Run.ModelCalls >= limit {
		return overLimit("max_model_calls", limit)
	}
	p.Run.ModelCalls++
	p.emit(DoTask{Wait: p.open(&Wait{Step: step, Task: &Task{Model: &call}})})
	return nil
}

// SucceedRun ends the run well.
func (p *Pass) SucceedRun() { p.end(Succeeded, "") }

// FailRun ends the run with an error that people will see.
func (p *Pass) FailRun(message string) { p.end(Failed, message) }

func (p *Pass) end(status Status, message string) {
	for _, wait := range slices.Clone(p.Run.Waits) {
		p.close(wait, Outcome{})
		p.closeStep(wait.Step, Cancelled)
	}
	p.Run.Status, p.Run.Error, p.Run.EndedAt = status, message, p.Now
}

func (p *Pass) open(wait *Wait) *Wait {
	p.Run.LastWait++
	wait.ID = p.Run.LastWait
	p.Run.Waits = append(p.Run.Waits, wait)
	if wait.IsPause() {
		p.Step(wait.Step).Status = Waiting
	}
	if !wait.Until.IsZero() {
		p.emit(SetTimer{Wait: wait})
	}
	return wait
}

func (p *Pass) close(wait *Wait, outcome Outcome) {
	p.Run.Waits = slices.DeleteFunc(p.Run.Waits, func(w *Wait) bool { return w == wait })
	p.emit(Close{Wait: wait, Outcome: outcome})
}

func (p *Pass) resume(wait *Wait, outcome Outcome) {
	p.close(wait, outcome)
	p.workflow.Flow.Resume(p, wait.Step, outcome)
}

func (p *Pass) emit(effect Effect) { p.effects = append(p.effects, effect) }

func (p *Pass) finish() []Effect {
	switch {
	case p.Run.Status == "" || p.Run.Status.Ended():
	case p.Run.FindWait(func(w *Wait) bool { return !w.IsPause() }) != nil:
		p.Run.Status = Running
	default:
		p.Run.Status = Waiting
	}
	return p.effects
}

func overLimit(name string, limit int) *Failure {
	return &Failure{Kind: FailLimit, Message: fmt.Sprintf("the run went past its limit %s (%d)", name, limit)}
}
