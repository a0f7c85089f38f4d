package engine

import (
	"fmt"
	"slices"
	"time"
)

// Wait is something that a step is waiting for: a task, an answer, a decision,
// or with none of those, the moment of its next attempt.
type Wait struct {
	// ID is unique within the run and is never used again.
	ID       int       `json:"id"`
	Step     string    `json:"step"`
	Task     *Task     `json:"task,omitempty"`
	Question *Question `json:"question,omitempty"`
	Approval *Approval `json:"approval,omitempty"`
	// Until is when a timer ends the wait. Zero means never.
	Until time.Time `json:"until,omitzero"`
}

// IsPause reports whether the wait is for a person.
func (w *Wait) IsPause() bool { return w.Question != nil || w.Approval != nil }

// Overdue reports whether the wait's time is up.
func (w *Wait) Overdue(now time.Time) bool { return !w.Until.IsZero() && !now.Before(w.Until) }

// Wait returns an open wait, or nil.
func (r *Run) Wait(id int) *Wait {
	return r.FindWait(func(w *Wait) bool { return w.ID == id })
}

// FindWait returns the oldest open wait that matches, or nil.
func (r *Run) FindWait(matches func(*Wait) bool) *Wait {
	if i := slices.IndexFunc(r.Waits, matches); i >= 0 {
		return r.Waits[i]
	}
	return nil
}

// Outcome is how a wait ended: with a task and its result, a reply or a verdict.
type Outcome struct {
	Task *Task
	TaskDone
	Reply   *Reply
	Verdict *Verdict
}

// Empty reports whether the wait ended with none of those, as when a delay has passed.
func (o Outcome) Empty() bool { return o.Task == nil && o.Reply == nil && o.Verdict == nil }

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
