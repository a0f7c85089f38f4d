package steps

import (
	"errors"
	"fmt"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/guard"
	"github.com/bobbin/bobbin/engine/internal/value"
)

const silentNotice = "The workflow finished without a reply."

// flow follows one edge at a time, from start until no edge is left.
type flow struct {
	first      *step
	steps      map[string]*step
	vars       []variable
	guardrails guard.Guardrails
	// routeEveryTurn starts at first even while an agent holds the conversation.
	routeEveryTurn bool
}

// step is a loaded step with its edges. A nil target ends the run.
type step struct {
	name   string
	title  string
	action action
	retry  *engine.Retry
	// onError is empty if it could not be read.
	onError string

	then     *step
	branches map[string]*step
	rescue   *step
}

func (s *step) noun() string {
	if _, ok := s.action.(*agent); ok {
		return "agent"
	}
	return "step"
}

// The values of on_error.
const (
	onErrorFail     = "fail"
	onErrorContinue = "continue"
	onErrorBranch   = "branch"
)

// Start implements engine.Flow.
func (f *flow) Start(p *engine.Pass) {
	if gate := f.steps[gateName]; gate != nil {
		f.begin(p, gate)
	} else {
		f.enter(p, f.opening(p))
	}
}

// opening takes the run's message, and returns the step that is to answer it.
func (f *flow) opening(p *engine.Pass) *step {
	if request := &p.Run.Request; request.Message != "" || !request.Triggered() {
		p.Hear(request.Message)
	}
	if holder := f.steps[p.Run.Request.Holder]; holder != nil && !f.routeEveryTurn {
		if a, ok := holder.action.(*agent); ok && !a.pipeline {
			return holder
		}
	}
	return f.first
}

// Continue implements engine.Flow.
func (f *flow) Continue(p *engine.Pass, name string, outcome engine.Outcome) {
	v := visit{Pass: p, flow: f, step: f.steps[name]}
	switch {
	case outcome == engine.Outcome{}:
		v.conclude(v.step.action.start(v))
	case p.Run.Steps[name].Screening != nil:
		v.conclude(v.judged(outcome))
	case outcome.Failure != nil && !v.recovers(outcome.Failure):
		v.fail(outcome.Failure)
	default:
		v.conclude(v.step.action.(resumer).resume(v, outcome))
	}
}

// enter runs a step and, through conclude, all that follow it without waiting.
func (f *flow) enter(p *engine.Pass, next *step) {
	if next == nil {
		if !p.Run.Replied && !p.Run.Request.Triggered() {
			p.Warn("the flow ended without a reply")
			p.Say("", silentNotice)
		}
		p.SucceedRun()
		return
	}
	if failure := p.CountStep(); failure != nil {
		p.FailRun(failure.Message)
		return
	}
	f.begin(p, next)
}

func (f *flow) begin(p *engine.Pass, s *step) {
	p.Begin(s.name, s.title)
	v := visit{Pass: p, flow: f, step: s}
	v.conclude(s.action.start(v))
}

// visit is one step of one run, during one pass.
type visit struct {
	*engine.Pass
	flow *flow
	step *step
}

// record is the step's record, for changing.
func (v visit) record() *engine.Step { return v.Step(v.step.name) }

func (v visit) conclude(output *value.Object, err error) {
	if err == nil && output != nil {
		err = checkOutput(output)
	}
	if err != nil {
		v.fail(err)
		return
	}
	if output == nil {
		return
	}
	v.Succeed(v.step.name, output)
	v.flow.enter(v.Pass, v.next(output))
}

// director is an action that goes on along no edge of the flow.
type director interface {
	next(v visit, output *value.Object) *step
}

func (v visit) next(output *value.Object) *step {
	switch action := v.step.action.(type) {
	case director:
		return action.next(v, output)
	case brancher:
		return v.step.branches[value.Text(output.At("branch"))]
	default:
		return v.step.then
	}
}

// recoverer is a resumer that can do without some of its tasks.
type recoverer interface {
	// recovers reports whether resume is to get the failure.
	recovers(v visit, failure *engine.Failure) bool
}

func (v visit) recovers(failure *engine.Failure) bool {
	action, ok := v.step.action.(recoverer)
	return ok && action.recovers(v, failure)
}

func (v visit) fail(err error) {
	failure, ok := errors.AsType[*engine.Failure](err)
	if !ok {
		failure = &engine.Failure{Kind: engine.FailInvalid, Message: err.Error()}
	}
	if v.Retry(v.step.name, v.step.retry, failure) {
		return
	}
	v.Fail(v.step.name, failure)
	switch {
	case failure.Kind == engine.FailLimit:
		v.FailRun(failure.Message)
	case v.step.onError == onErrorContinue:
		v.flow.enter(v.Pass, v.step.then)
	case v.step.onError == onErrorBranch:
		v.flow.enter(v.Pass, v.step.rescue)
	default:
		v.FailRun(fmt.Sprintf("%s %q failed: %s", v.step.noun(), v.step.name, failure.Message))
	}
}

// checkOutput holds the values of an output, taken together, to their limits.
func checkOutput(output *value.Object) error {
	size := 0
	for _, field := range output.All() {
		if size += value.Size(field, engine.MaxOutput); size > engine.MaxOutput {
			return fmt.Errorf("its output is larger than the limit of %d KB", engine.MaxOutput>>10)
		}
		if value.Depth(field) > value.MaxDepth {
			return fmt.Errorf("its output nests more than %d levels deep", value.MaxDepth)
		}
	}
	return nil
}
