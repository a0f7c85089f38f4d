package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// maxLabel is how many bytes of a header are repeated in each entry of a list.
const maxLabel = 60

// WithoutTables rewrites each table for a platform that would show its source.
// A narrow table without links becomes aligned columns in a code fence, and any
// other a list with one entry for each row. No cell is lost, not even one that has
// no header. All other text comes back unchanged.
//
// A further row can change how the rows above it are laid out, but nothing before
// its table. For a frame of a stream, use Split(WithoutTables(Heal(frame)), fits).
func WithoutTables(text string) string {
	if !strings.Contains(text, "|") || !strings.Contains(text, "-") {
		return text
	}
	o := readOutline(text)
	var out strings.Builder
	done := 0
	for i, delimiter := range o.lines {
		if delimiter.role != tableDelimiter || delimiter.table == nil {
			continue
		}
		first, last := o.lines[i-1], delimiter
		header, rows := cells(o.content(first)), [][]string{}
		for _, l := range o.lines[i+1:] {
			if l.table != delimiter.table {
				break
			}
			if last = l; strings.Trim(o.content(l), "| \t") != "" {
				rows = append(rows, cells(o.content(l)))
			}
		}
		lines, ok := asColumns(header, cells(o.content(delimiter)), rows)
		if !ok {
			lines = asList(header, rows)
		}
		out.WriteString(text[done:first.start])
		out.WriteString(o.opening(first))
		out.WriteString(strings.Join(lines, "\n"+first.block.margin()))
		rest, _, _ := strings.Cut(text[last.end:], "\n")
		done = last.end + len(rest)
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// opening returns what puts a new block in the place of l, with the markers of
// any items that l opens.
func (o outline) opening(l line) string {
	before := o.src[l.start:l.content]
	markers := trimEnd(before)
	if strings.Trim(markers, "> \t") == "" {
		return l.block.margin()
	}
	return strings.TrimSuffix(before, strings.TrimLeft(before[len(markers):], " \t"))
}

var lineBreaks = strings.NewReplacer("<br>", " ", "<br/>", " ", "<br />", " ")

// cells returns the Markdown of each cell in a line of a table, without the
// empty ones at its end. goldmark would drop those that outnumber the headers.
func cells(row string) []string {
	var found []string
	row = strings.TrimPrefix(row, "|")
	for start, i := 0, 0; i <= len(row); i++ {
		if i < len(row) && (row[i] != '|' || i > 0 && row[i-1] == '\\') {
			continue
		}
		cell := strings.ReplaceAll(row[start:i], `\|`, "|")
		if !strings.Contains(cell, "`") {
			cell = lineBreaks.Replace(cell)
		}
		found, start = append(found, strings.TrimSpace(cell)), i+1
	}
	for len(found) > 0 && found[len(found)-1] == "" {
		found = found[:len(found)-1]
	}
	return found
}

// asList makes an entry of each row. The header gets one too, unless the labels
// show all of it.
func asList(header []string, rows [][]string) []string {
	labels, unseen := make([]string, len(header)), make([]bool, len(header))
	for i, cell := range header {
		labels[i], unseen[i] = label(cell), cell != ""
	}
	entries := make([]string, 0, len(rows)+1)
	for _, row := range rows {
		for i := range min(len(row), len(header)) {
			if row[i] != "" && len(header[i]) <= maxLabel {
				unseen[i] = false
			}
		}
		entries = append(entries, entry(row, labels))
	}
	if slices.Contains(unseen, true) {
		entries = slices.Insert(entries, 0, entry(header, nil))
	}
	return slices.DeleteFunc(entries, func(entry string) bool { return entry == "- " })
}

var markup = regexp.MustCompile("[*_~`\\[<\\\\]")

// label is what precedes a cell under the header.
func label(header string) string {
	if len(header) > maxLabel {
		plain, _ := plainText(header[:runeStart(header, maxCell)])
		header = markup.ReplaceAllString(plain[:runeStart(plain, maxLabel/2)], `\$0`)
		return "**" + strings.TrimSpace(header) + "…:** "
	}
	switch {
	case header == "":
		return ""
	case strings.Contains(header, "*"), strings.Contains(header, "://"):
		return header + ": "
	default:
		return "**" + strings.TrimSuffix(header, ":") + ":** "
	}
}

// blockMarker matches what would make a block other than a paragraph of an entry.
var blockMarker = regexp.MustCompile("^(?:(?:\\d+[.)]|[-+*]|-?#+)(?:\\s|$)|>|~~~|```[^`]*$|[-*_\\s]+$)")

func entry(row, labels []string) string {
	var parts []string
	for i, cell := range row {
		if cell == "" {
			continue
		}
		if i < len(labels) {
			cell = labels[i] + cell
		}
		parts = append(parts, cell)
	}
	text := strings.Join(parts, " · ")
	if blockMarker.MatchString(text) {
		marked := strings.TrimLeft(text, "0123456789")
		text = strings.TrimSuffix(text, marked) + `\` + marked
	}
	return "- " + text
}
