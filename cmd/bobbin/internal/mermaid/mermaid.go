// Package mermaid draws a workflow.
package mermaid

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/show"
	"github.com/bobbin/bobbin/engine"
)

// shapes has the brackets around a label, for each kind that is not a plain box.
var shapes = map[string]string{
	"ask":      "[/%s/]",
	"approval": "{{%s}}", "handoff": "{{%s}}",
	"condition": "{%s}", "router": "{%s}", "classify": "{%s}",
	"llm": "([%s])", "agent": "([%s])", "prompt": "([%s])", "command": "([%s])", "loop": "([%s])",
	"retrieve": "[(%s)]", "documents": "[(%s)]", "ingest": "[(%s)]",
	"http": "[[%s]]", "tool": "[[%s]]", "email": "[[%s]]", "code": "[[%s]]", "bash": "[[%s]]", "script": "[[%s]]",
	"reply":  ">%s]",
	"cancel": "(((%s)))",
}

// strokes has the line of each kind of arrow that is not a plain one. Its kind is its label.
var strokes = map[string]string{"error": "-.->", "transfer": "==>", "delegate": "<-.->"}

// flowchart is a Mermaid diagram that is being written. Its ids are numbers, so that no name
// is ever read as syntax.
type flowchart struct {
	strings.Builder
	// levels holds the boxes and arrows that stand in each container, and under "" the rest.
	levels map[string]engine.Outline
	ids    map[string]string
}

// Flowchart returns a diagram in which no name or title is read as syntax.
func Flowchart(outline engine.Outline) string {
	chart := flowchart{levels: map[string]engine.Outline{}, ids: map[string]string{}}
	for i, box := range outline.Boxes {
		level := chart.levels[box.Parent]
		level.Boxes = append(level.Boxes, box)
		chart.levels[box.Parent], chart.ids[box.Name] = level, fmt.Sprint("n", i+1)
	}
	for _, arrow := range outline.Arrows {
		level := chart.levels[arrow.Parent]
		level.Arrows = append(level.Arrows, arrow)
		chart.levels[arrow.Parent] = level
	}
	chart.WriteString("flowchart TD\n")
	chart.draw("", "  ")
	return chart.String()
}

func (c *flowchart) draw(parent, indent string) {
	for _, box := range c.levels[parent].Boxes {
		name := strings.TrimPrefix(box.Name, parent+".")
		heading, caption := escape(name), box.Kind
		if title := escape(box.Title); title != "" && title != heading {
			heading, caption = title, heading+" · "+box.Kind
		}
		if _, nests := c.levels[box.Name]; nests {
			fmt.Fprintf(c, "%ssubgraph %s [\"%s · %s\"]\n", indent, c.ids[box.Name], heading, caption)
			c.draw(box.Name, indent+"  ")
			fmt.Fprintf(c, "%send\n", indent)
			continue
		}
		fmt.Fprintf(c, "%s%s"+cmp.Or(shapes[box.Kind], "[%s]")+"\n", indent, c.ids[box.Name], `"`+heading+"<br/>"+caption+`"`)
	}
	for _, arrow := range c.levels[parent].Arrows {
		stroke, label := "-->", escape(arrow.Label)
		if special, ok := strokes[arrow.Kind]; ok {
			stroke, label = special, arrow.Kind
		}
		if label != "" {
			stroke += `|"` + label + `"|`
		}
		fmt.Fprintf(c, "%s%s %s %s\n", indent, c.endpoint(arrow.From, parent), stroke, c.endpoint(arrow.To, parent))
	}
}

// endpoint is a box's id, or a level's own start or end.
func (c *flowchart) endpoint(name, parent string) string {
	if id, isBox := c.ids[name]; isBox {
		return id
	}
	return fmt.Sprintf("%s_%s((%q))", cmp.Or(c.ids[parent], "n0"), name, name)
}

// maybeSyntax finds what Mermaid would read as its own, as HTML or as Markdown, even within quotes.
var maybeSyntax = regexp.MustCompile(`[^\pL\pM\pN ,.?!'()/_-]|\b_+|_+\b|^-|^\d+[.)] |direction `)

// escape puts text on one line, with each character that could be syntax as an entity.
func escape(text string) string {
	return maybeSyntax.ReplaceAllStringFunc(strings.Join(strings.Fields(show.Printable(text)), " "), func(syntax string) string {
		var escaped strings.Builder
		for _, r := range syntax {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				escaped.WriteRune(r)
			} else {
				fmt.Fprintf(&escaped, "#%d;", r)
			}
		}
		return escaped.String()
	})
}
