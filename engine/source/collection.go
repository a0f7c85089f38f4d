package source

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/bobbin/bobbin/engine/internal/hint"
)

// List returns the items of a list.
func (n Node) List() []Node {
	if !n.Present() {
		return nil
	}
	if !n.IsList() {
		n.expected("a list")
		return nil
	}
	label := "an item of " + n.label
	items := make([]Node, len(n.yaml.Content))
	for i, item := range n.yaml.Content {
		items[i] = n.file.node(item, nil, label)
	}
	return items
}

// ListOf returns the items of a list that must have from least to most of them.
func (n Node) ListOf(least, most int) []Node {
	items := n.List()
	if n.IsList() && (len(items) < least || len(items) > most) {
		n.Key().Errorf("%s must have %d to %d items, not %d", n.label, least, most, len(items))
	}
	return items
}

// Entries returns a map's entries in order, with those of merge keys after its own.
func (n Node) Entries() []Node {
	if !n.Present() {
		return nil
	}
	if !n.IsMap() || n.isUnquotedTemplate() {
		n.expected("a map")
		return nil
	}
	var entries, merged []Node
	lines := map[string]int{}
	for pair := range slices.Chunk(n.yaml.Content, 2) {
		key := resolve(pair[0])
		entry := n.file.node(pair[1], key, hint.Quote(key.Value))
		switch {
		case key.ShortTag() == "!!merge":
			merged = append(merged, entry.mergedEntries()...)
		case key.Kind != yaml.ScalarNode:
			entry.Called("a key").Key().expected("text")
		case lines[key.Value] != 0:
			entry.Key().Errorf("%s is already set on line %d", entry.label, lines[key.Value])
		default:
			lines[key.Value] = key.Line
			entries = append(entries, entry)
		}
	}
	for _, entry := range merged {
		if lines[entry.Name()] == 0 {
			lines[entry.Name()] = entry.key.Line
			entries = append(entries, entry)
		}
	}
	return entries
}

func (n Node) mergedEntries() []Node {
	if !n.IsList() {
		return n.Entries()
	}
	var entries []Node
	for _, item := range n.List() {
		entries = append(entries, item.Entries()...)
	}
	return entries
}

// Fields is a map whose keys are fixed by a format.
type Fields struct {
	of      Node
	entries []Node
	// misspelt holds the known keys that an unknown one was taken for.
	misspelt []string
}

// Fields reads a map, and reports each key that is not known. Keys that start
// with "x-" are left to the author, as a home for anchors.
func (n Node) Fields(known ...string) Fields {
	fields := n.OpenFields()
	for _, entry := range fields.entries {
		name := entry.Name()
		if slices.Contains(known, name) || strings.HasPrefix(name, "x-") {
			continue
		}
		entry.Key().Errorf("unknown key %s in %s; %s", entry.label, n.label, hint.Accepted(name, known))
		if meant, ok := hint.Nearest(name, known); ok {
			fields.misspelt = append(fields.misspelt, meant)
		}
	}
	return fields
}

// OpenFields reads a map without checking its keys.
func (n Node) OpenFields() Fields {
	return Fields{of: n, entries: n.Entries()}
}

// Get returns a field, which may be absent.
func (f Fields) Get(name string) Node {
	for _, entry := range f.entries {
		if entry.Name() == name {
			return entry
		}
	}
	return Node{file: f.of.file, key: f.of.Key().position(), label: hint.Quote(name)}
}

// Require returns a field, and reports its absence unless that follows from a
// problem that has been reported already.
func (f Fields) Require(name string) Node {
	field := f.Get(name)
	malformed := f.of.Present() && (!f.of.IsMap() || f.of.isUnquotedTemplate())
	if !field.Present() && !malformed && !slices.Contains(f.misspelt, name) {
		field.Errorf("%s needs %q", f.of.label, name)
	}
	return field
}
