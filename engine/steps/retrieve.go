package steps

import (
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/source"
)

const maxCollections = 5

// collections reads the names of the collections to search.
func (l *loader) collections(node source.Node, least int) []string {
	clean := node.Checkpoint()
	items := node.Words()
	if node.Present() && clean() && (len(items) < least || len(items) > maxCollections) {
		node.Errorf("%s must name %d to %d collections, not %d", node.Label(), least, maxCollections, len(items))
		return nil
	}
	var names []string
	for _, item := range items {
		switch name := item.Word(); {
		case name == "":
		case strings.Contains(name, "{{") || strings.Contains(name, "{%"):
			item.Errorf("a collection's name must be written out, not a template")
		case slices.Contains(names, name):
			item.Errorf("the collection %s is named twice", hint.Quote(name))
		default:
			if l.home != nil && !slices.Contains(l.home.Collections, name) {
				item.Warnf("%s", missingCollection(name, l.home.Collections))
			}
			names = append(names, name)
		}
	}
	return names
}

func missingCollection(name string, known []string) string {
	message := "the collection " + hint.Quote(name) + " has no folder, so it holds only what is ingested into it"
	if meant, ok := hint.Nearest(name, known); ok {
		message += "; did you mean " + hint.Quote(meant) + "?"
	}
	return message
}

// searchContext writes passages for a prompt, each as "[ref] content".
func searchContext(refs []string, passages []engine.Passage) string {
	rows := make([]string, len(passages))
	for i, passage := range passages {
		rows[i] = "[" + refs[i] + "] " + passage.Content
	}
	return strings.Join(rows, "\n\n")
}
