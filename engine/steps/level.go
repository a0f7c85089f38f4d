package steps

import (
	"slices"

	"github.com/bobbin/bobbin/engine/source"
)

// level is one flow while it is being checked: the workflow's own, or a container's body. Its
// edges join only its own steps, whose names hide those of the levels around it.
type level struct {
	// owner is the container, whose body this becomes. Both are nil for the workflow's flow.
	owner *draft
	body  *body
	// fields hold its edges and its entry.
	fields source.Fields
	drafts map[string]*draft
	order  []*draft
	// unread is set if its steps could not be read.
	unread bool
	graph
}

func newLevel(owner *draft, fields source.Fields) *level {
	return &level{owner: owner, fields: fields, drafts: map[string]*draft{}}
}

// outer is the level around this one, or nil.
func (lv *level) outer() *level {
	if lv.owner == nil {
		return nil
	}
	return lv.owner.within
}

func (lv *level) depth() int {
	if lv.owner == nil {
		return 0
	}
	return lv.outer().depth() + 1
}

func (lv *level) stepNames() []string {
	var names []string
	for _, d := range lv.order {
		names = append(names, d.name)
	}
	return names
}

// joins reports whether its entry or one of its edges names something that is not one of its steps.
func (lv *level) joins(name string) bool {
	if name == "" || lv.drafts[name] != nil {
		return false
	}
	if edges := lv.fields.Get("edges"); edges.IsList() &&
		slices.ContainsFunc(edges.List(), func(e source.Node) bool { return nameIn(e, "from") == name || nameIn(e, "to") == name }) {
		return true
	}
	entry := lv.fields.Get("entry")
	return entry.IsScalar() && entry.Text() == name
}

// find returns the nearest step of a name that can be seen from this level, or nil.
func (lv *level) find(name string) *draft {
	for ; lv != nil; lv = lv.outer() {
		if d := lv.drafts[name]; d != nil {
			return d
		}
	}
	return nil
}

// offering returns the nearest container that gives a name to this level, or nil.
func (lv *level) offering(name string) *draft {
	for ; lv.owner != nil; lv = lv.outer() {
		if offers(lv.owner.action.(container), name) {
			return lv.owner
		}
	}
	return nil
}

// anywhere returns a step of a name in any level, or nil.
func (l *loader) anywhere(name string) *draft {
	for _, lv := range l.levels {
		if d := lv.drafts[name]; d != nil {
			return d
		}
	}
	return nil
}

// joinLevels loads the edges of every level, and leaves the loader at the workflow's own.
func (l *loader) joinLevels() {
	for _, l.level = range l.levels {
		l.loadEdges()
		if l.body != nil {
			l.body.first = edge{to: l.first}.target()
		}
	}
	l.level = l.levels[0]
}
