package steps

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
)

// The names that every template may read. A step that shares one is read through
// steps["name"].
const (
	inputName = "input"
	runName   = "run"
	stepsName = "steps"
	varsName  = "vars"
)

// lookup is the template.Scope of a visit.
func (v visit) lookup(name string) (any, bool) {
	switch name {
	case inputName:
		return inputValue(v.Run), true
	case runName:
		return runValue(v.Run), true
	case varsName:
		vars := value.NewObject()
		for _, declared := range v.flow.vars {
			if current := declared.read(v.Vars); current != nil {
				vars.Set(declared.name, current)
			}
		}
		return vars, true
	case stepsName:
		outputs := value.NewObject()
		for _, step := range slices.Sorted(maps.Keys(v.Run.Steps)) {
			if output := v.Run.Steps[step].Output; output != nil {
				outputs.Set(step, output)
			}
		}
		return outputs, true
	}
	if record := v.Run.Steps[name]; record != nil && record.Output != nil {
		return record.Output, true
	}
	return nil, false
}

func inputValue(run *engine.Run) *value.Object {
	return value.NewObject().Set("message", run.Request.Message).Set("body", orEmpty(run.Request.Body))
}

func runValue(run *engine.Run) *value.Object {
	user := run.Request.User
	return value.NewObject().
		Set("id", run.ID).
		Set("thread_id", run.Request.ThreadID).
		Set("thread_url", run.Request.ThreadURL).
		Set("started_at", run.StartedAt.Format(time.RFC3339)).
		Set("source", cmp.Or(run.Request.Source, user.Platform)).
		Set("user", value.NewObject().Set("id", user.ID).Set("name", user.Name).Set("email", user.Email).Set("platform", user.Platform))
}

func orEmpty(object *value.Object) *value.Object {
	if object == nil {
		return value.NewObject()
	}
	return object
}
