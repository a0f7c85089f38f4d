package engine

import "time"

// Advance applies one input to a run at the given time, changes the state in
// place, and returns what must be done. It goes on until every step that is left
// needs something from outside. An input for a wait that is no longer open
// changes nothing and has no effects.
func Advance(workflow *Workflow, state State, now time.Time, input Input) []Effect {
	if state.Run.Status.Ended() {
		return nil
	}
	p := &Pass{State: state, Now: now.UTC(), workflow: workflow}
	input.apply(p)
	return p.finish()
}

// Input is something that happens to a run.
type Input interface{ apply(p *Pass) }

// Start begins a run that has only its identity and its request.
type Start struct{}

func (Start) apply(p *Pass) {
	if p.Run.Status == "" {
		p.Run.Status, p.Run.StartedAt = Running, p.Now
		p.Run.Request.Body = p.Run.Request.Body.AsStored()
		p.workflow.Flow.Start(p)
	}
}

// TaskDone is a task's result. One field besides Wait is set.
type TaskDone struct {
	Wait       int
	Completion *Completion
	Found      *Found
	ToolResult *ToolResult
	Failure    *Failure
}

func (done TaskDone) apply(p *Pass) {
	wait := p.Run.Wait(done.Wait)
	if wait == nil || wait.Task == nil {
		return
	}
	if done.Completion != nil {
		usage := &p.Step(wait.Step).Usage
		usage.InputTokens += done.Completion.Usage.InputTokens
		usage.OutputTokens += done.Completion.Usage.OutputTokens
	}
	p.resume(wait, Outcome{Completion: done.Completion, Found: done.Found, ToolResult: done.ToolResult, Failure: done.Failure})
}

// TimeUp is a timer that was set by SetTimer.
type TimeUp struct{ Wait int }

func (timer TimeUp) apply(p *Pass) {
	switch wait := p.Run.Wait(timer.Wait); {
	case wait == nil || wait.Until.IsZero():
	case wait.Approval != nil:
		p.settle(wait, &Verdict{Ruling: TimedOut})
	default:
		p.resume(wait, Outcome{})
	}
}

// Cancel ends a run at a person's wish. It needs no workflow.
type Cancel struct{}

func (Cancel) apply(p *Pass) { p.end(Cancelled, "") }

// Abort fails a run that cannot go on, for a reason outside its steps. It needs
// no workflow.
type Abort struct{ Reason string }

func (abort Abort) apply(p *Pass) { p.FailRun(abort.Reason) }
