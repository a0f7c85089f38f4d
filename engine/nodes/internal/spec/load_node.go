package spec

import (
	"cmp"
	"slices"
	"time"

	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/nodes/internal/schema"
	"github.com/bobbin/bobbin/engine/source"
)

const maxIterations = 1_000_000

var (
	kindKeys   = []string{"prompt", "command", "loop", "bash", "script", "approval", "cancel"}
	commonKeys = []string{"id", "depends_on", "when", "trigger_rule", "output_schema", "retry", "always_run", "cancellable", "memory", "notebook"}
	agentKeys  = []string{
		"provider", "model", "model_by_provider", "model_by", "effort", "context", "allowed_tools", "denied_tools",
		"output_format", "fail_on_tool_error", "require_tool_call", "idle_timeout", "systemPrompt", "hooks",
	}
	// particularKeys are those that only some kinds take, and takes says which.
	particularKeys = slices.Concat(agentKeys, []string{"different_vendor_from", "timeout", "runtime", "deps"})
	takes          = map[Kind][]string{
		PromptKind:  slices.Concat(agentKeys, []string{"different_vendor_from"}),
		CommandKind: agentKeys,
		LoopKind:    {"provider", "model", "idle_timeout"},
		BashKind:    {"timeout"},
		ScriptKind:  {"timeout", "runtime", "deps"},
	}
	unhonouredNodeKeys = []string{"agents", "sandbox", "betas", "fallbackModel", "maxBudgetUsd", "mcp", "skills", "thinking"}

	nodeKeys = slices.Concat(commonKeys, kindKeys, particularKeys, unhonouredNodeKeys)
)

// kindOf returns a node's kind, or nothing if it has none. Of several it returns the first.
func kindOf(node source.Node, fields source.Fields) Kind {
	var kind Kind
	for _, entry := range node.Entries() {
		switch name := entry.Name(); {
		case !slices.Contains(kindKeys, name):
		case kind == "":
			kind = Kind(name)
		default:
			entry.Key().Errorf("%s has both %q and %q; a node has exactly one kind", node.Label(), kind, name)
		}
	}
	if kind == "" {
		node.Errorf("%s needs one of %s", node.Label(), hint.Or(kindKeys))
	} else if !fields.Require(string(kind)).Present() {
		return ""
	}
	return kind
}

func (l *loader) loadNode(d *draft) {
	fields := d.fields
	ignore(fields, unhonoured, unhonouredNodeKeys...)
	for _, key := range particularKeys {
		if d.Kind != "" && fields.Has(key) && !slices.Contains(takes[d.Kind], key) {
			ignore(fields, string(d.Kind)+" nodes do not take it", key)
		}
	}
	rule := choice(fields.Get("trigger_rule"), "trigger rule", AllSuccess, OneSuccess, NoneFailedMinOneSuccess, AllDone)
	d.TriggerRule = cmp.Or(rule, AllSuccess)
	d.When = l.condition(fields.Get("when"))
	d.OutputSchema = schema.Load(fields.Get("output_schema"))
	d.AlwaysRun, d.Cancellable = fields.Get("always_run").Bool(false), fields.Get("cancellable").Bool(true)
	if retry := fields.Get("retry"); retry.Present() && d.Kind == LoopKind {
		retry.Key().Errorf(`a loop cannot have "retry", since it repeats by itself; raise max_iterations instead`)
	} else if retry.Present() {
		d.Retry = loadRetry(retry)
	}
	l.loadMemory(fields.Get("memory"))
	l.loadNotebook(fields.Get("notebook"))

	switch body := fields.Get(string(d.Kind)); d.Kind {
	case PromptKind, CommandKind:
		d.Agent = l.loadAgent(body, fields)
	case LoopKind:
		l.loadLoop(body, fields)
	case BashKind:
		d.Shell = l.loadBash(body, milliseconds(fields.Get("timeout"), defaultTimeout))
	case ScriptKind:
		d.Shell = l.loadScript(body, fields)
	case ApprovalKind:
		d.Approval = l.loadApproval(body)
	case CancelKind:
		d.Reason = l.text(body)
	}
}

func loadRetry(node source.Node) *Retry {
	fields := node.LenientFields("max_attempts", "delay_ms", "on_error")
	return &Retry{
		MaxAttempts: fields.Require("max_attempts").Int(1, 5, 1),
		Delay:       time.Duration(fields.Get("delay_ms").Int(1000, 60_000, 3000)) * time.Millisecond,
		OnAnyError:  fields.Get("on_error").OneOf("on_error value", "transient", "all") == "all",
	}
}

func (l *loader) loadLoop(node source.Node, outer source.Fields) {
	fields := node.LenientFields("prompt", "until", "max_iterations", "fresh_context", "until_bash", "interactive", "gate_message")
	interactive := fields.Get("interactive")
	loop := &Loop{
		Until:         fields.Require("until").Word(),
		MaxIterations: fields.Require("max_iterations").Int(1, maxIterations, 1),
		FreshContext:  fields.Get("fresh_context").Bool(false),
		Interactive:   interactive.Bool(false),
		GateMessage:   l.text(fields.Get("gate_message")),
	}
	if probe := fields.Get("until_bash"); probe.Present() {
		loop.UntilBash = l.loadBash(probe, defaultTimeout)
	}
	if loop.Interactive {
		fields.Require("gate_message")
		l.needsPerson(interactive.Key(), "an interactive loop", "use an approval with approvers")
		if !l.interactive {
			interactive.Key().Errorf(`an interactive loop needs "interactive: true" at the top of the workflow too`)
		}
	}
	agent := &Agent{Prompt: l.text(fields.Require("prompt")), Model: l.model, IdleTimeout: milliseconds(outer.Get("idle_timeout"), 0)}
	agent.Model.Provider = cmp.Or(outer.Get("provider").Word(), l.model.Provider)
	agent.Model.Model = cmp.Or(outer.Get("model").Word(), l.model.Model)
	l.use(agent.Model)
	l.current.Loop, l.current.Agent = loop, agent
}
