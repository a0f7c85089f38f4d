package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/bobbin/bobbin/adapters/internal/process"
	"github.com/bobbin/bobbin/engine"
)

const (
	// maxPrinted is more than a step keeps, so that a talkative program still gives its result.
	maxPrinted   = 1 << 20
	maxComplaint = 2 << 10
)

// output is all that comes out of a sandbox.
type output struct {
	stdout, stderr process.Head
	// report stays empty unless the runner started.
	report process.Head
}

// newOutput calls abort when the code writes too much.
func newOutput(abort func(cause error)) *output {
	fatal := func(verb string, limit int) process.Head {
		return process.Head{Limit: limit, Overflow: func() {
			abort(engine.Invalid("the code %s more than the limit of %d KB", verb, limit>>10))
		}}
	}
	return &output{
		stdout: fatal("printed", maxPrinted), report: fatal("returned", engine.MaxOutput),
		stderr: process.Head{Limit: maxComplaint},
	}
}

// complaint is what bubblewrap or Python said of a sandbox that did not start, if anything.
func (o *output) complaint() error {
	if said := bytes.TrimSpace(o.stderr.Bytes()); len(said) > 0 {
		return errors.New(string(said))
	}
	return nil
}

// report is how the code ended, as runner.py tells it.
type report struct {
	Returned *engine.Object `json:"returned"`
	Raised   string         `json:"raised"`
	Message  string         `json:"message"`
	Line     int            `json:"line"`
}

func (o *output) result(memory int) (*engine.Object, error) {
	var r report
	switch err := json.Unmarshal(o.report.Bytes(), &r); {
	case len(bytes.TrimSpace(o.report.Bytes())) == 0:
		return nil, engine.Invalid("the code's process ended before main returned")
	case err != nil:
		return nil, fmt.Errorf("%w: %w", engine.Invalid("what main returned cannot be read; a number in it may be too large"), err)
	case r.Returned != nil:
		return new(engine.Object).Set("result", r.Returned.At("result")).Set("stdout", strings.ToValidUTF8(string(o.stdout.Bytes()), "\uFFFD")), nil
	case r.Raised == "":
		return nil, engine.Invalid("%.500s", r.Message)
	}
	return nil, r.exception(memory)
}

func (r report) exception(memory int) error {
	raised := engine.Invalid("the code raised %.100s", r.Raised)
	if r.Line > 0 {
		raised.Message += fmt.Sprint(" on line ", r.Line)
	}
	switch {
	case r.Raised == "MemoryError":
		r.Message = fmt.Sprintf("the limit is %d MB of memory", memory>>20)
	case r.Raised == "PermissionError" && strings.HasPrefix(r.Message, "[Errno 1]"):
		r.Message += " (the sandbox has no network, and starts no processes or threads)"
	}
	if r.Message != "" {
		raised.Message += fmt.Sprintf(": %.500s", r.Message)
	}
	return raised
}
