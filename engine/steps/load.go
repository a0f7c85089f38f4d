// Package steps is the steps format: named steps joined by edges, of which a run
// follows one at a time.
package steps

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/source"
)

const (
	maxSteps = 100
	maxTitle = 80
)

// loader gathers one file's workflow.
type loader struct {
	// home is nil when names from the settings are not to be checked.
	home     *engine.Home
	workflow *engine.Workflow
	vars     []variable
	drafts   map[string]*draft
	order    []*draft
	// current is the step that is being loaded.
	current    *draft
	references []reference
	// edgesSound is set when every edge joins two known ends, so that what the
	// graph lacks is worth reporting.
	edgesSound bool
}

// draft is a step while it is being checked. Its action is nil if its kind is unknown.
type draft struct {
	*step
	node  source.Node
	kind  string
	edges []edge
	// reach holds every step that can follow this one, once it has been asked for.
	reach map[*draft]bool
}

// Load reads a workflow and reports every problem to root's file. The result may
// be used only if the file has no errors. With a nil home, any model and role is
// accepted.
func Load(name string, root source.Node, home *engine.Home) *engine.Workflow {
	l := &loader{home: home, workflow: &engine.Workflow{Name: name}, drafts: map[string]*draft{}}
	fields := root.Called("the workflow").Fields(
		"description", "steps", "edges", "entry", "vars", "limits", "access", "follow_ups", "route_every_turn")

	l.workflow.Description = fields.Get("description").Text()
	l.workflow.Limits = loadLimits(fields.Get("limits"))
	l.workflow.Access = l.access(fields.Get("access"))
	// Every message starts at start as long as no agent can hold a conversation.
	fields.Get("route_every_turn").Bool(false)
	l.loadVars(fields.Get("vars"))
	l.loadSteps(fields.Require("steps"))
	if mode := fields.Get("follow_ups").OneOf("follow_ups mode", "all", "mention"); mode != "" {
		l.workflow.FollowUps = mode == "all"
	}

	f := &flow{first: l.loadEdges(fields), steps: map[string]*step{}, vars: l.vars}
	l.checkReferences()
	for _, d := range l.order {
		f.steps[d.name] = d.step
	}
	l.workflow.Flow = f
	return l.workflow
}

func loadLimits(node source.Node) engine.Limits {
	fields := node.Fields("max_steps", "max_model_calls", "max_handoffs_per_turn")
	fields.Get("max_handoffs_per_turn").Int(0, 20, 5)
	return engine.Limits{
		Steps:      fields.Get("max_steps").Int(1, 1000, 200),
		ModelCalls: fields.Get("max_model_calls").Int(1, 200, 50),
	}
}

func (l *loader) loadSteps(node source.Node) {
	entries := node.Entries()
	if node.IsMap() && (len(entries) == 0 || len(entries) > maxSteps) {
		node.Key().Errorf("a workflow has 1 to %d steps, not %d", maxSteps, len(entries))
	}
	// Far past the limit, checking every pair of steps would only cost time.
	for _, entry := range entries[:min(len(entries), 2*maxSteps)] {
		checkName("step", entry.Key())
		l.current = &draft{step: &step{name: entry.Name()}, node: entry.Called("step " + hint.Quote(entry.Name()))}
		l.loadStep(l.current)
		l.drafts[entry.Name()] = l.current
		l.order = append(l.order, l.current)
	}
}

func (l *loader) loadStep(d *draft) {
	d.kind = d.node.OpenFields().Require("kind").OneOf("kind", slices.Sorted(maps.Keys(kinds))...)
	kind, known := kinds[d.kind]
	if !known {
		return
	}
	fields := d.node.Fields(slices.Concat(kind.fields, []string{"kind", "title", "retry", "on_error"})...)
	d.title = fields.Get("title").TextUpTo(maxTitle)
	d.action = kind.load(l, fields)
	if kind.pauses {
		forbid(fields, "an "+d.kind+" step waits for a person", "retry", "on_error")
		return
	}
	d.retry = loadRetry(fields.Get("retry"))
	d.onError = fields.Get("on_error").OneOf("on_error value", onErrorFail, onErrorContinue, onErrorBranch)
}

func loadRetry(node source.Node) *engine.Retry {
	if !node.Present() {
		return nil
	}
	fields := node.Fields("max", "backoff_ms")
	return &engine.Retry{
		Max:     fields.Get("max").Int(0, 5, 1),
		Backoff: time.Duration(fields.Get("backoff_ms").Int(0, 60_000, 500)) * time.Millisecond,
	}
}

// forbid reports each of the fields that is there, for one reason.
func forbid(fields source.Fields, reason string, names ...string) {
	for _, name := range names {
		if field := fields.Get(name); field.Present() {
			field.Key().Errorf("%q cannot be used here: %s", name, reason)
		}
	}
}

var validName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

func checkName(what string, node source.Node) {
	switch name := node.Text(); {
	case name == startName || name == endName:
		node.Errorf("%q is reserved; choose another name for this %s", name, what)
	case !validName.MatchString(name):
		node.Errorf("invalid %s name %s; use a lowercase letter, then up to 63 lowercase letters, digits and underscores",
			what, hint.Quote(name))
	}
}
