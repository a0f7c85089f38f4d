package spec

import "github.com/bobbin/bobbin/engine/source"

const (
	maxRecalled    = 1000
	maxRecencyDays = 36_500
)

func (l *loader) loadMemory(node source.Node) {
	memory := node.LenientFields("recall", "writeback")
	if recall := memory.Get("recall"); recall.Present() {
		fields := recall.LenientFields("query", "limits", "entities")
		ignore(fields, unhonoured, "entities")
		limits := fields.Get("limits").LenientFields("maxItems", "recencyDays")
		l.current.Recall = &Recall{
			Query:       l.text(fields.Require("query")),
			MaxItems:    limits.Get("maxItems").Int(1, maxRecalled, 0),
			RecencyDays: limits.Get("recencyDays").Int(1, maxRecencyDays, 0),
		}
	}
	if writeback := memory.Get("writeback"); writeback.Present() {
		fields := writeback.LenientFields("on", "type", "summary", "content", "sourceRefs", "confidence", "staleAfterDays")
		ignore(fields, unhonoured, "sourceRefs", "confidence", "staleAfterDays")
		l.current.Writeback = &Writeback{
			Always: always(fields), Type: fields.Require("type").Word(),
			Summary: l.afterword(fields.Require("summary")), Content: l.afterword(fields.Require("content")),
		}
	}
}

func (l *loader) loadNotebook(node source.Node) {
	if node.Present() {
		fields := node.LenientFields("append", "section", "on")
		l.current.Notebook = &Notebook{Always: always(fields), Section: fields.Get("section").Word(), Append: l.afterword(fields.Require("append"))}
	}
}

func always(fields source.Fields) bool {
	return fields.Get("on").OneOf(`"on" value`, "success", "always") == "always"
}
