package steps

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/guard"
	"github.com/bobbin/bobbin/engine/internal/value"
)

const silentNotice = "The workflow finished without a reply."

// flow follows one edge at a time, from start until no edge is left.
type flow struct {
	first *step
	steps map[string]*step
	// agents holds those inside containers too.
	agents     map[string]*agent
	vars       []variable
	guardrails guard.Guardrails
	// data is nil if the workflow has none.
	data *value.Object
	// indexed names the steps that are read through "steps".
	indexed []string
	// routeEveryTurn starts at first even while an agent holds the conversation.
	routeEveryTurn bool
}

// step is a loaded step with its edges. A nil target ends the run, or the round that the step is in.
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
	v := visit{Pass: p, flow: f}
	if gate := f.steps[gateName]; gate != nil && hasMessage(p.Run) {
		v.begin(gate)
	} else {
		v.enter(f.opening(p))
	}
}

// hasMessage is false for a run that a trigger started with nothing said.
func hasMessage(run *engine.Run) bool { return run.Request.Message != "" || !run.Request.Triggered() }

// opening takes the run's message, and returns the step that is to answer it.
func (f *flow) opening(p *engine.Pass) *step {
	if hasMessage(p.Run) {
		p.Hear(p.Run.Request.Message)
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
	v := f.locate(p, name)
	if container, halted := v.halted(); halted {
		defer container.drain()
	}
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

// visit is one step of one run, during one pass.
type visit struct {
	*engine.Pass
	flow *flow
	// step has the name of its record, which inside a container tells the round.
	step  *step
	round *round
	// shadowed holds values that templates read in place of some variables' own.
	shadowed *value.Object
}

// enter runs a step of the visit's round and, through conclude, all that follow it without waiting.
func (v visit) enter(next *step) {
	switch _, halted := v.halted(); {
	case halted:
	case next == nil && v.round != nil:
		v.endRound(nil)
	case next == nil:
		if !v.Run.Replied && !v.Run.Request.Triggered() {
			v.Warn("the flow ended without a reply")
			v.Say("", silentNotice)
		}
		v.SucceedRun()
	default:
		if failure := v.CountStep(); failure != nil {
			v.FailRun(failure.Message)
		} else {
			v.begin(next)
		}
	}
}

func (v visit) begin(s *step) {
	v = visit{Pass: v.Pass, flow: v.flow, step: v.round.instance(s), round: v.round}
	v.Begin(v.step.name, v.step.title)
	v.conclude(s.action.start(v))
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
	v.enter(v.next(output))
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

// asFailure is an error as a record keeps it. An interruption always says that it is one.
func asFailure(err error) *engine.Failure {
	const word = string(engine.FailInterrupted)
	switch failure, ok := errors.AsType[*engine.Failure](err); {
	case !ok:
		return &engine.Failure{Kind: engine.FailInvalid, Message: err.Error()}
	case failure.Kind == engine.FailInterrupted && !strings.Contains(failure.Message, word):
		return &engine.Failure{Kind: failure.Kind, Message: word + ": " + failure.Message}
	default:
		return failure
	}
}

func (v visit) fail(err error) {
	failure := asFailure(err)
	_, halted := v.halted()
	if !halted && v.Retry(v.step.name, v.step.retry, failure) {
		return
	}
	v.Fail(v.step.name, failure)
	switch {
	case halted:
	case failure.Kind == engine.FailLimit:
		v.FailRun(failure.Message)
	case v.step.onError == onErrorContinue:
		v.enter(v.step.then)
	case v.step.onError == onErrorBranch:
		v.enter(v.step.rescue)
	case v.round != nil:
		name := strings.TrimPrefix(v.step.name, v.round.recordName(""))
		v.endRound(&engine.Failure{Kind: failure.Kind, Message: fmt.Sprintf("%s %q failed: %s", v.step.noun(), name, failure.Message)})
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
