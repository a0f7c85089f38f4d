// Package markdown reads and writes the little Markdown that citations need.
package markdown

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

func parse(source string) ast.Node {
	return goldmark.DefaultParser().Parse(text.NewReader([]byte(source)))
}

// Prose returns the source with all but its running text blanked out: code, links
// and images are gone.
func Prose(source string) string {
	prose := make([]byte, len(source))
	_ = ast.Walk(parse(source), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan, *ast.Link, *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			copy(prose[node.Segment.Start:], source[node.Segment.Start:node.Segment.Stop])
		}
		return ast.WalkContinue, nil
	})
	return string(prose)
}

var fence = regexp.MustCompile("`{3,}|~{3,}")

// Closed returns the source without its trailing space, and with the end of a code
// block that it left open, so that a paragraph can follow.
func Closed(source string) string {
	source = strings.TrimRight(source, " \t\r\n")
	block, open := parse(source + "\n\nnext").LastChild().(*ast.FencedCodeBlock)
	if !open {
		return source
	}
	return source + "\n" + fence.FindString(source[block.Pos():])
}

var (
	markup = regexp.MustCompile("[\\\\`*_~|<>\\[\\]]|&#?\\w+;")
	// unsafeInAddress matches what could end a link's address, or start markup in it.
	unsafeInAddress = regexp.MustCompile("[\\s\\\\`*|<>()\"]")
)

// Escape makes text that stands within a line read as it is written.
func Escape(plain string) string { return markup.ReplaceAllString(plain, `\$0`) }

// Link writes a link whose label is plain text on one line.
func Link(label, address string) string {
	address = unsafeInAddress.ReplaceAllStringFunc(address, func(c string) string { return fmt.Sprintf("%%%02X", c) })
	return "[" + Escape(label) + "](" + address + ")"
}
