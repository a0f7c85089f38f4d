// Package markup turns Markdown that anyone may have written into HTML that is safe to show.
package markup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	followable = regexp.MustCompile(`^(?i:https?://|mailto:)`)
	markdown   = goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
			parser.WithASTTransformers(util.Prioritized(linkGuard{}, 0)),
		)),
		goldmark.WithExtensions(
			extension.Linkify, extension.Strikethrough, extension.TaskList,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		),
		goldmark.WithRendererOptions(html.WithHardWraps()),
	)
)

// HTML renders Markdown. Tags in it stay text, an image becomes a link to itself, and a
// link to anything but the web or an email address becomes its caption.
func HTML(source string) string {
	var rendered strings.Builder
	// Only the writer can fail, and this one does not.
	_ = markdown.Convert([]byte(source), &rendered)
	return rendered.String()
}

func without[Parser any](parsers []util.PrioritizedValue, unwanted Parser) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == any(unwanted) })
}

type linkGuard struct{}

func (linkGuard) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	var links []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && slices.Contains([]ast.NodeKind{ast.KindLink, ast.KindImage, ast.KindAutoLink}, node.Kind()) {
			links = append(links, node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range links {
		address, label := target(node, reader.Source())
		if !node.HasChildren() {
			caption := ast.NewString(label)
			caption.SetRaw(true)
			node.AppendChild(node, caption)
		}
		var safe ast.Node = ast.NewString(nil)
		if followable.Match(address) {
			link := ast.NewLink()
			link.Destination = address
			link.SetAttributeString("target", "_blank")
			link.SetAttributeString("rel", "noreferrer")
			safe = link
		}
		for node.HasChildren() {
			safe.AppendChild(safe, node.FirstChild())
		}
		node.Parent().ReplaceChild(node.Parent(), node, safe)
	}
}

// target returns where a link or an image leads, and what to call it if it has no caption.
func target(node ast.Node, source []byte) (address, label []byte) {
	switch node := node.(type) {
	case *ast.Link:
		return node.Destination, node.Destination
	case *ast.Image:
		return node.Destination, node.Destination
	case *ast.AutoLink:
		if node.AutoLinkType == ast.AutoLinkEmail {
			return append([]byte("mailto:"), node.URL(source)...), node.Label(source)
		}
		return node.URL(source), node.Label(source)
	}
	return nil, nil
}
