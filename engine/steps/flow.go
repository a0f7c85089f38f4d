package steps

import (
	"errors"
	"fmt"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
)

const silentNotice = "The workflow finished without a reply."

// flow follows one edge at a time, from start until no edge is left.
type flow struct {
	first *step
	steps map[string]*step
	vars  []variable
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

// The values of on_error.
const (
	onErrorFail     = "fail"
	onErrorContinue = "continue"
	onErrorBranch   = "branch"
)

// Start implements engine.Flow.
func (f *flow) Start(p *engine.Pass) { f.enter(p, f.first) }

// Resume implements engine.Flow.
func (f *flow) Resume(p *engine.Pass, name string, outcome engine.Outcome) {
	v := visit{Pass: p, flow: f, step: f.steps[name]}
	switch {
	case outcome == engine.Outcome{}:
		v.conclude(v.step.action.start(v))
	case outcome.Failure != nil:
		v.fail(outcome.Failure)
	default:
		v.conclude(v.step.action.(resumer).resume(v, outcome))
	}
}

// enter runs a step and, through conclude, all that follow it without waiting.
func (f *flow) enter(p *engine.Pass, next *step) {
	if next == nil {
		if !p.Run.Replied {
			p.Warn("the flow ended without a reply")
			p.Say("", silentNotice)
		}
		p.SucceedRun()
		return
	}
	if failure := p.Begin(next.name, next.title); failure != nil {
		p.FailRun(failure.Message)
		return
	}
	v := visit{Pass: p, flow: f, step: next}
	v.conclude(next.action.start(v))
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
	next := v.step.then
	if _, chooses := v.step.action.(brancher); chooses {
		next = v.step.branches[value.Text(output.At("branch"))]
	}
	v.flow.enter(v.Pass, next)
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
		v.FailRun(fmt.Sprintf("step %q failed: %s", v.step.name, failure.Message))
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
