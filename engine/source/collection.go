package source

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/bobbin/bobbin/engine/internal/hint"
)

// List returns the items of a list.
func (n Node) List() []Node {
	if !n.Present() || n.Halted() {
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
	if !n.Present() || n.Halted() {
		return nil
	}
	if !n.IsMap() {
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
