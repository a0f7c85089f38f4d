package markdown

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// fenceLine captures the markers of the quotes and items around a fence, then its own.
	fenceLine = regexp.MustCompile("^((?:[ \t>]|[-*+] |\\d+[.)] )*)(?:(`{3,})[^`]*$|(~{3,}))")
	itemLine  = regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)])\s`)
	itemMark  = regexp.MustCompile(`[^>\s]`)
	backticks = regexp.MustCompile("`+")
	// link matches a link or an image, with one level of nesting in either part, or a bare address.
	link = regexp.MustCompile(`\[(?:[^\[\]]|\[[^\[\]]*\])*\]\((?:[^\s()]|\([^\s()]*\))*(?: "[^"\n]*")?\)|<https?://[^\s<>]*>`)
)

// Prose returns the running text of the source, without its code and its links.
func Prose(source string) string {
	var prose strings.Builder
	for paragraph := range strings.SplitSeq(readBlocks(source).text.String(), "\n\n") {
		prose.WriteString(link.ReplaceAllString(withoutCodeSpans(paragraph), "\n") + "\n")
	}
	return prose.String()
}

// blocks is what has been read of a source, line by line.
type blocks struct {
	// text holds all but the code blocks, with a blank line between paragraphs.
	text strings.Builder
	// fence is the one that is open, if it has a marker.
	fence               struct{ margin, marker string }
	inList, inParagraph bool
}

func readBlocks(source string) *blocks {
	b := &blocks{}
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, " \t\r\n")
		b.inParagraph = !b.isCode(line) && line != ""
		if itemLine.MatchString(line) {
			b.text.WriteString("\n")
		}
		if b.inParagraph {
			b.text.WriteString(line)
		}
		b.text.WriteString("\n")
	}
	return b
}

// isCode reads the next line, and reports whether it belongs to a code block.
func (b *blocks) isCode(line string) bool {
	if line == "" {
		return false
	}
	indented := strings.HasPrefix(line, "    ") || line[0] == '\t'
	// A fence in a quote or an item ends with it.
	if b.fence.marker != "" && (b.fence.margin == "" || strings.ContainsAny(line[:1], " \t>")) {
		content := strings.TrimLeft(line, " \t>")
		closes := strings.HasPrefix(content, b.fence.marker) && strings.Trim(content, b.fence.marker[:1]) == ""
		if closes && (b.fence.margin != "" || !indented && !strings.Contains(line, ">")) {
			b.fence.marker = ""
		}
		return true
	}
	b.fence.marker = ""
	if indented && !b.inList {
		return !b.inParagraph
	}
	b.inList = itemLine.MatchString(line) || b.inList && (indented || line[0] == ' ')
	parts := fenceLine.FindStringSubmatch(line)
	if parts == nil {
		return false
	}
	b.fence.margin, b.fence.marker = "", parts[2]+parts[3]
	if b.inList || strings.Contains(parts[1], ">") {
		b.fence.margin = itemMark.ReplaceAllString(parts[1], " ")
	}
	return true
}

// withoutCodeSpans cuts out what lies between two runs of equally many backticks.
func withoutCodeSpans(paragraph string) string {
	runs := backticks.FindAllStringIndex(paragraph, -1)
	closers, nextOfLength := make([]int, len(runs)), map[int]int{}
	for i, run := range slices.Backward(runs) {
		length := run[1] - run[0]
		closers[i], nextOfLength[length] = nextOfLength[length], i
	}
	var kept strings.Builder
	from := 0
	for i := 0; i < len(runs); i++ {
		if before := paragraph[from:runs[i][0]]; closers[i] > 0 && !strings.HasSuffix(before, `\`) {
			kept.WriteString(before + "\n")
			i = closers[i]
			from = runs[i][1]
		}
	}
	return kept.String() + paragraph[from:]
}
