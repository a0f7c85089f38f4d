package engine

import "time"

// Advance applies one input to a run at the given time, changes the state in
// place, and returns what must be done. It goes on until every step that is left
// needs something from outside. An input for a wait that is no longer open
// changes nothing and has no effects.
func Advance(workflow *Workflow, state State, now time.Time, input Input) []Effect {
	return newPass(workflow, state, now).advance(input)
}

// AdvanceOrFail is Advance, except that a panic fails the run, with the message that
// explain gives for it. The effects so far stand.
func AdvanceOrFail(workflow *Workflow, state State, now time.Time, input Input, explain func(cause any) string) (effects []Effect) {
	p := newPass(workflow, state, now)
	defer func() {
		if cause := recover(); cause != nil {
			p.FailRun(explain(cause))
			effects = p.finish()
		}
	}()
	return p.advance(input)
}

func newPass(workflow *Workflow, state State, now time.Time) *Pass {
	return &Pass{State: state, Now: now.UTC().Truncate(time.Millisecond), workflow: workflow}
}

func (p *Pass) advance(input Input) []Effect {
	if _, resuming := input.(Resume); p.Run.Status.Ended() != resuming {
		return nil
	}
	input.apply(p)
	return p.finish()
}
