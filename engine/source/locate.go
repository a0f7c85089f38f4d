package source

import (
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// locate finds a byte offset into a scalar's text in the file. Folding and
// indentation change only space, so it counts the characters that are not.
func (n Node) locate(offset int) (line, column int) {
	c := cursor{file: n.file, line: n.yaml.Line, column: n.yaml.Column}
	c.enter(n.yaml.Style)
	offset = min(offset, len(n.yaml.Value))
	for _, character := range n.yaml.Value[:offset] {
		if !unicode.IsSpace(character) {
			c.column += c.seek(n.yaml.Style)
		}
	}
	if strings.TrimSpace(n.yaml.Value[offset:]) != "" {
		c.seek(n.yaml.Style)
	}
	if c.ended() {
		return n.yaml.Line, n.yaml.Column
	}
	return c.line, c.column
}

// cursor is a place in a file.
type cursor struct {
	file         *File
	line, column int
}

func (c *cursor) rest() []rune {
	line := c.file.line(c.line)
	return line[min(c.column-1, len(line)):]
}

func (c *cursor) ended() bool { return c.file.line(c.line) == nil }

func (c *cursor) nextLine() { c.line, c.column = c.line+1, 1 }

// enter moves from the start of a scalar to its content, past its anchor, its tag
// and its opening quote or block header.
func (c *cursor) enter(style yaml.Style) {
	for c.seek(0) > 0 && strings.ContainsRune("&!#", c.rest()[0]) {
		comment := c.rest()[0] == '#'
		for len(c.rest()) > 0 && (comment || !unicode.IsSpace(c.rest()[0])) {
			c.column++
		}
	}
	switch {
	case style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		c.nextLine()
	case style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		c.column++
	}
}

// seek moves to the next character that is not space, and returns how many columns
// it is written with. That is zero at the end of the file.
func (c *cursor) seek(style yaml.Style) int {
	for !c.ended() {
		rest := c.rest()
		if len(rest) == 0 {
			c.nextLine()
			continue
		}
		character, width := unescape(rest, style)
		if !unicode.IsSpace(character) {
			return width
		}
		c.column += width
	}
	return 0
}

var hexDigits = map[rune]int{'x': 2, 'u': 4, 'U': 8}

// unescape reads the first character of a scalar's source. It is exact only in the
// width, and in whether the character is space.
func unescape(text []rune, style yaml.Style) (character rune, width int) {
	switch {
	case style&yaml.SingleQuotedStyle != 0 && text[0] == '\'':
		return text[0], 2
	case style&yaml.DoubleQuotedStyle == 0 || text[0] != '\\':
		return text[0], 1
	case len(text) == 1 || strings.ContainsRune("tnvfrN_LP", text[1]):
		return ' ', 2
	case hexDigits[text[1]] > 0:
		width = min(2+hexDigits[text[1]], len(text))
		code, _ := strconv.ParseInt(string(text[2:width]), 16, 32)
		return rune(code), width
	default:
		return text[1], 2
	}
}
