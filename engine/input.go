package engine

import "time"

// Input is something that happens to a run.
type Input interface{ apply(p *Pass) }

// Start begins a run that has only its identity and its request.
type Start struct{}

func (Start) apply(p *Pass) {
	if p.Run.Status == "" {
		p.Run.Status, p.Run.StartedAt, p.Run.Format = Running, p.Now, p.workflow.Format
		p.Run.Request.Body = p.Run.Request.Body.AsStored()
		p.workflow.Flow.Start(p)
	}
}

// Resume takes up a run again that is Resumable, and changes no other.
type Resume struct{}

func (Resume) apply(p *Pass) {
	if flow, ok := p.workflow.Flow.(Resumer); ok && p.Run.Resumable() {
		p.Run.Status, p.Run.Error, p.Run.EndedAt, p.Run.ResumedAt = Running, "", time.Time{}, p.Now
		flow.Resume(p)
	}
}

// TaskDone is a task's result. At most one field besides Wait and Warnings is set, except
// that a Shell that ran out of time has an Exit with its Failure.
type TaskDone struct {
	Wait       int
	Completion *Completion
	Found      *Found
	ToolResult *ToolResult
	Response   *Response
	Workspace  *Workspace
	Exit       *Exit
	// Output is the result of a task that gives a workflow's own values.
	Output  *Object
	Failure *Failure
	// Warnings are for the run's record.
	Warnings []string
}

func (done TaskDone) apply(p *Pass) {
	wait := p.Run.Wait(done.Wait)
	if wait == nil || wait.Task == nil {
		return
	}
	// A guardrail's check is no part of what a step costs.
	if done.Completion != nil && p.Run.Steps[wait.Step].Screening == nil {
		p.Step(wait.Step).Usage.Add(done.Completion.Usage)
	}
	for _, warning := range done.Warnings {
		p.Warn(warning)
	}
	p.resume(wait, Outcome{Task: wait.Task, TaskDone: done})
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

// Cancel ends a run at a person's wish, or leaves it Stopping. Without a workflow it
// always ends the run.
type Cancel struct{}

func (Cancel) apply(p *Pass) {
	if p.workflow != nil {
		if flow, ok := p.workflow.Flow.(Stopper); ok {
			flow.Stop(p)
			return
		}
	}
	p.CancelRun("")
}

// Abort fails a run that cannot go on, for a reason outside its steps. It needs
// no workflow.
type Abort struct{ Reason string }

func (abort Abort) apply(p *Pass) { p.FailRun(abort.Reason) }
