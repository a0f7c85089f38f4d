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

// CountStep counts a step or an agent that is about to run. It fails when the run is
// at its limit of them.
func (p *Pass) CountStep() *Failure {
	if limit := p.workflow.Limits.Steps; limit > 0 && p.Run.StepsRun >= limit {
		return overLimit("max_steps", limit)
	}
	p.Run.StepsRun++
	return nil
}

// Begin opens a step's record. An agent that runs again keeps only its tokens.
func (p *Pass) Begin(step, title string) {
	if p.Run.Steps == nil {
		p.Run.Steps = map[string]*Step{}
	}
	record := &Step{Order: p.Run.StepsRun, Title: title, StartedAt: p.Now}
	if earlier := p.Run.Steps[step]; earlier != nil {
		record.Usage = earlier.Usage
		p.drop(step)
	}
	p.Run.Steps[step] = record
	p.Step(step).Status = Running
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

// Skip closes the record of a step that is not to run.
func (p *Pass) Skip(step string) { p.closeStep(step, Skipped) }

// Discard makes a step that has ended Pending. It keeps only its tokens.
func (p *Pass) Discard(step string) {
	p.drop(step)
	record := p.Step(step)
	*record = Step{Status: Pending, Usage: record.Usage}
}

// drop comes before a step's record is replaced.
func (p *Pass) drop(step string) {
	if record := p.Run.Steps[step]; p.saved[step] && record.EndedAt.Equal(p.Now) {
		p.emit(DropStep{Step: step, Record: new(*record)})
	}
}

func (p *Pass) closeStep(step string, status Status) *Step {
	record := p.Step(step)
	record.Status, record.EndedAt = status, p.Now
	record.Progress, record.Dialogues, record.Screening = nil, nil, nil
	return record
}

// SetVar writes one of the conversation's variables.
func (p *Pass) SetVar(name string, v any) {
	p.Vars.Set(name, value.AsStored(v))
	p.emit(SaveVars{})
}

// Say adds a message to the conversation.
func (p *Pass) Say(step, text string) { p.SayTo(Destination{}, step, text) }

// SayTo sends a message elsewhere or, with an empty destination, is Say.
func (p *Pass) SayTo(to Destination, step, text string) {
	p.Run.Replied = p.Run.Replied || to == Destination{} || to.Requester && !p.Run.Request.Triggered()
	if p.Run.Request.Source == FromAPI && p.Run.Steps[step] != nil {
		record := p.Step(step)
		record.Said = append(record.Said, text)
	}
	p.emit(Say{Step: step, Text: text, To: to})
}

// Hear adds what the run's person said to the conversation's history.
func (p *Pass) Hear(text string) { p.emit(Hear{Text: text}) }

// Unhear takes the run's message out of the history again.
func (p *Pass) Unhear() { p.emit(Unhear{}) }

const maxWarnings = 50

// Warn notes something on the run that did not stop it, once.
func (p *Pass) Warn(warning string) {
	if len(p.Run.Warnings) < maxWarnings && !slices.Contains(p.Run.Warnings, warning) {
		p.Run.Warnings = append(p.Run.Warnings, warning)
	}
}

// CallModel makes a step wait for a model. It fails when the run is at its limit
// of model calls.
func (p *Pass) CallModel(step string, call ModelCall) *Failure {
	if limit := p.workflow.Limits.ModelCalls; limit > 0 && p.Run.ModelCalls >= limit {
		return overLimit("max_model_calls", limit)
	}
	p.Run.ModelCalls++
	p.Do(step, Task{Model: &call})
	return nil
}

// Do makes a step wait for a task that counts against no limit.
func (p *Pass) Do(step string, task Task) {
	p.emit(DoTask{Wait: p.open(&Wait{Step: step, Task: &task})})
}

// Sleep makes a step wait for a while. It goes on with an empty outcome.
func (p *Pass) Sleep(step string, delay time.Duration) {
	p.open(&Wait{Step: step, Until: p.Now.Add(delay)})
}

// Abandon cancels a step that has not ended, and all that it waits for.
func (p *Pass) Abandon(step string) {
	for _, wait := range slices.Clone(p.Run.Waits) {
		if wait.Step == step {
			p.close(wait, Outcome{})
		}
	}
	p.closeStep(step, Cancelled)
}

// SucceedRun ends the run well.
func (p *Pass) SucceedRun() { p.end(Succeeded, "") }

// FailRun ends the run with an error that people will see.
func (p *Pass) FailRun(message string) { p.end(Failed, message) }

// CancelRun ends the run as cancelled. The reason is empty for a person's wish.
func (p *Pass) CancelRun(reason string) { p.end(Cancelled, reason) }

func (p *Pass) end(status Status, message string) {
	for len(p.Run.Waits) > 0 {
		p.Abandon(p.Run.Waits[0].Step)
	}
	for name, record := range p.Run.Steps {
		if !record.Status.Ended() && record.Status != Pending {
			p.closeStep(name, Cancelled)
		}
	}
	p.Run.Tallies, p.Run.Memo, p.Run.Refs, p.Run.Stopping = nil, nil, nil, false
	p.Run.Status, p.Run.Error, p.Run.EndedAt = status, message, p.Now
}

func (p *Pass) open(wait *Wait) *Wait {
	p.Run.LastWait++
	wait.ID = p.Run.LastWait
	p.Run.Waits = append(p.Run.Waits, wait)
	if wait.IsPause() {
		p.Step(wait.Step).Status = Waiting
		if p.Run.Request.Source == FromAPI {
			p.Warn(fmt.Sprintf("%q waits for a person, and a run that an API key started has none", wait.Step))
		}
	} else if p.Run.Steps[wait.Step].Status == Waiting {
		p.Step(wait.Step).Status = Running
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
	p.workflow.Flow.Continue(p, wait.Step, outcome)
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
