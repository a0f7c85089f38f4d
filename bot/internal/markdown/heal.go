package markdown

import (
	"slices"
	"strings"
)

// Heal makes presentable the start of a reply that is still being written. It
// closes an open fence, code span, emphasis or strikethrough, hides a marker
// that nothing follows yet, and shows a half-written link as its label.
//
// Finished Markdown comes back unchanged, and only the last block is ever
// touched. The result may be blank.
func Heal(frame string) string {
	if frame == "" {
		return ""
	}
	o := readOutline(frame)
	if o.endsInHalfCloser() {
		return closeFence(frame[:o.last().start])
	}
	if o.openFence() != nil {
		return closeFence(frame)
	}
	if o.endsInBareMarker() {
		if frame = trimEnd(frame[:o.last().start]); frame == "" {
			return ""
		}
		o = readOutline(frame)
	}
	if l := o.last(); l.empty() && !strings.HasSuffix(frame, "\n") {
		// The line is only a margin so far, so the paragraph above may go on.
		if above, healed := frame[:l.start], Heal(frame[:l.start]); healed != above {
			return healed
		}
		return frame
	}
	start, ok := o.lastInline()
	if !ok {
		return closeFence(frame)
	}
	healed := healInline(frame[start:])
	switch {
	case healed == frame[start:]:
		return frame
	case healed == "" && o.last().role != tableRow:
		return closeFence(trimEnd(frame[:o.last().start]))
	default:
		return closeFence(frame[:start] + healed) // hiding a marker can uncover a fence
	}
}

// endsInBareMarker reports whether the last line is so far only a bullet, a
// heading's marker, or dashes that would turn the line above into a heading.
func (o outline) endsInBareMarker() bool {
	l := o.last()
	if strings.HasSuffix(o.src, "\n") || l.empty() || l.in(indentedCode) {
		return false
	}
	content := o.content(l)
	if l.in(heading) {
		return strings.Trim(content, "#") == ""
	}
	return slices.Contains([]string{"-", "--", "+", "*", "=", "=="}, content)
}

// lastInline returns the start of the paragraph, heading or cell that is still
// being written, if there is one.
func (o outline) lastInline() (start int, ok bool) {
	first := len(o.lines) - 1
	l := o.lines[first]
	lineEnded := strings.HasSuffix(o.src, "\n")
	switch {
	case l.in(heading):
		return l.content, !lineEnded
	case !l.in(paragraph) || l.role == tableDelimiter:
		return 0, false
	case l.role == tableRow:
		cells := strings.ReplaceAll(o.content(l), `\|`, "  ")
		return l.content + strings.LastIndexByte(cells, '|') + 1, !lineEnded
	}
	for first > 0 && o.lines[first-1].block == l.block {
		first--
	}
	return o.lines[first].content, true
}

func healInline(src string) string {
	in := readInline(src)
	if link := in.openLink; link != (span{}) {
		_, label, _ := strings.Cut(src[link.start:link.end-1], "[")
		src = src[:link.start] + label
		in = readInline(src)
	}

	// Whatever follows end is markers and space that belong to nothing yet.
	end := len(trimEnd(strings.TrimRight(src, emphasisMarkers+"`\\ \t\r\n")))
	for _, finished := range in.spans {
		end = max(end, finished.end)
	}
	var closers strings.Builder
	if code := in.openCode; code != (span{}) && code.end < end {
		closers.WriteString(src[code.start:code.end])
	}
	for _, open := range slices.Backward(in.openEmphases()) {
		if open.start < end {
			closers.WriteString(src[open.start : open.start+open.Length])
		}
	}
	if closers.Len() == 0 && !dangles(src, end) {
		return src
	}
	return src[:end] + closers.String()
}

// dangles reports whether src[end:] could be the start of a span. Markers that
// space follows cannot, nor can those that end a word, as in a footnote*.
func dangles(src string, end int) bool {
	tail := src[end:]
	if tail == "" || strings.IndexByte(emphasisMarkers+"`", tail[len(tail)-1]) < 0 {
		return false
	}
	return !afterWord(src, end) || strings.ContainsAny(tail, "` \t\n")
}
