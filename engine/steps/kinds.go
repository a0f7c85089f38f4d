package steps

import (
	"maps"
	"slices"

	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/source"
)

// kinds is every kind of step. A new kind is one file and one line here.
var kinds = map[string]kind{
	"approval":  approvalKind,
	"ask":       askKind,
	"classify":  classifyKind,
	"code":      codeKind,
	"condition": conditionKind,
	"documents": documentsKind,
	"email":     emailKind,
	"for_each":  forEachKind,
	"handoff":   handoffKind,
	"http":      httpKind,
	"ingest":    ingestKind,
	"llm":       llmKind,
	"loop":      loopKind,
	"reply":     replyKind,
	"retrieve":  retrieveKind,
	"router":    routerKind,
	"set":       setKind,
	"tool":      toolKind,
}

var commonFields = []string{"kind", "title", "retry", "on_error"}

// kind says how to load one kind of step.
type kind struct {
	// fields are the keys that it takes besides those of every step. A kind that lists
	// "title" reads that itself.
	fields []string
	// pauses is set for a kind that waits for a person, and so takes neither retry nor
	// on_error, stands in no container, and rules out triggers unless its action is unattended.
	pauses bool
	// load reports problems through the fields, and always returns an action.
	load func(l *loader, fields source.Fields) action
}

// keys lists all that a step of the kind takes, once each.
func (k kind) keys() []string {
	own := slices.DeleteFunc(slices.Clone(k.fields), func(name string) bool { return slices.Contains(commonFields, name) })
	return append(own, commonFields...)
}

// kindOf finds the kind to load a step as. Where that is wrong or missing, it
// still checks what it can: as the kind that was plainly meant, or else as templates.
func (l *loader) kindOf(step source.Node) (kind, bool) {
	names := slices.Sorted(maps.Keys(kinds))
	if step.Present() && !step.IsMap() {
		step.Errorf(`%s must be a map, with a "kind" such as reply and that kind's settings`, step.Label())
		return kind{}, false
	}
	fields := step.OpenFields()
	entries := slices.DeleteFunc(step.Entries(), func(entry source.Node) bool {
		return slices.Contains(commonFields, entry.Name()) || source.IsExtension(entry.Name())
	})
	if k, known := kinds[fields.RequireOneOf("kind", "kind", names...)]; known {
		return k, true
	}
	if meant, ok := hint.Nearest(fields.Get("kind").Text(), names); ok &&
		!slices.ContainsFunc(entries, func(entry source.Node) bool { return !slices.Contains(kinds[meant].fields, entry.Name()) }) {
		return kinds[meant], true
	}
	for _, entry := range entries {
		if entry.IsText() {
			l.text(entry)
		}
	}
	return kind{}, false
}
