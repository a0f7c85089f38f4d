package template

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/bobbin/bobbin/engine/internal/hint"
)

type tokenKind int

const (
	tokenEnd       tokenKind = iota
	tokenMistake             // text is the message
	tokenUnmatched           // a closing bracket that closes nothing
	tokenData                // text outside tags, after whitespace control
	tokenSymbol              // an operator, a bracket, or a tag's delimiter without its - or +
	tokenName                // keywords too
	tokenNumber              // never holds a point: 1.5 is three tokens
	tokenString              // with its quotes and escapes
)

type token struct {
	kind   tokenKind
	text   string
	offset int
}

// lex splits source into tokens, without comments. The last token, and no other,
// is a tokenEnd, a tokenMistake or a tokenUnmatched.
//
// Gonja finds the boundaries, in a masked copy. Each token's text is then cut
// from the source itself.
func lex(source string) []token {
	l := lexer{source: source}
	stream := scan(mask(source))
	for ; !stream.End(); stream.Next() {
		if !l.take(stream.Current()) {
			return append(l.tokens, l.mistake())
		}
	}
	if stream.IsError() || !isBlank(source[l.end:]) {
		return append(l.tokens, l.mistake())
	}
	return append(l.tokens, token{kind: tokenEnd, offset: len(source)})
}

// scan runs gonja's lexer, which can panic on malformed input.
func scan(masked string) *tokens.Stream {
	defer func() {
		if recover() != nil {
			panic(&Error{Message: "the template is malformed; check its quotes, brackets and numbers"})
		}
	}()
	return tokens.LexAll(masked, config.New())
}

// mask hides what gonja misreads behind bytes that it reads well, keeping every
// offset: escaped quotes and backslashes, space other than blanks, the points in
// x.0.1, accents in names, and the + of {{+.
func mask(source string) string {
	masked := []byte(source)
	for i := 0; i < len(source); {
		r, width := utf8.DecodeRuneInString(source[i:])
		switch {
		case r == '\\' && i+1 < len(source) && strings.IndexByte(`\"'`, source[i+1]) >= 0:
			width = copy(masked[i:], `$$`)
		case r == '.':
			masked[i] = ','
		case r == '+' && strings.HasSuffix(source[:i], "{{"):
			masked[i] = '-'
		case isSpace(r):
			copy(masked[i:i+width], "    ")
		case r >= utf8.RuneSelf && unicode.IsMark(r):
			copy(masked[i:i+width], "____")
		}
		i += width
	}
	return string(masked)
}

type lexer struct {
	source   string
	tokens   []token
	end      int         // where the last token taken ends
	tag      tokens.Type // the kind of delimiter taken last
	tagStart int         // where the last tag opened
	trimNext bool        // the last tag closed with a -
}

// take adds one of gonja's tokens. It refuses one that follows or starts with a
// stray character, which gonja passes over in silence.
func (l *lexer) take(found *tokens.Token) bool {
	end := found.Pos + len(found.Val)
	if found.Type == tokens.String {
		end += len(`""`)
	}
	text := l.source[found.Pos:end]
	if l.inExpression() && (!isBlank(l.source[l.end:found.Pos]) || startsStray(text)) {
		return false
	}
	l.end = end
	kind := tokenSymbol
	switch found.Type {
	case tokens.Data:
		kind, text = tokenData, l.data(text)
	case tokens.VariableBegin, tokens.BlockBegin, tokens.CommentBegin:
		l.tag, l.tagStart, text = found.Type, found.Pos, text[:2]
	case tokens.VariableEnd, tokens.BlockEnd, tokens.CommentEnd:
		l.tag, l.trimNext, text = found.Type, text[0] == '-', text[len(text)-2:]
	case tokens.String:
		kind = tokenString
	case tokens.Integer, tokens.Float, tokens.Name, tokens.In, tokens.Is, tokens.And, tokens.Or, tokens.Not:
		kind = tokenName
		if first, _ := utf8.DecodeRuneInString(text); unicode.IsDigit(first) {
			kind = tokenNumber
		}
	}
	if text != "" && l.tag != tokens.CommentBegin && found.Type != tokens.CommentEnd {
		l.tokens = append(l.tokens, token{kind, text, found.Pos})
	}
	return true
}

func (l *lexer) inExpression() bool {
	return l.tag == tokens.VariableBegin || l.tag == tokens.BlockBegin
}

// data applies the whitespace control of the tags on either side of text.
func (l *lexer) data(text string) string {
	if l.trimNext {
		text = strings.TrimLeftFunc(text, isSpace)
	}
	if nextTag := l.source[l.end:]; len(nextTag) > 2 && nextTag[2] == '-' {
		text = strings.TrimRightFunc(text, isSpace)
	}
	return plainLineBreaks(text)
}

// mistake explains why no token could be read after the last one taken.
func (l *lexer) mistake() token {
	rest := strings.TrimLeftFunc(l.source[l.end:], isSpace)
	offset := len(l.source) - len(rest)
	first, _ := utf8.DecodeRuneInString(rest)
	switch {
	case l.tag == tokens.CommentBegin:
		return token{tokenMistake, "this comment is never closed; expected #}", l.tagStart}
	case l.tag == tokens.BlockEnd:
		return token{tokenMistake, "this block is never closed; expected {% endraw %}", l.tagStart}
	case rest == "":
		return token{kind: tokenEnd, offset: offset}
	case strings.ContainsRune(")]}", first):
		return token{tokenUnmatched, string(first), offset}
	case first == '"' || first == '\'':
		return token{tokenMistake, "this string is never closed; expected " + string(first), offset}
	case unicode.IsDigit(first):
		return token{tokenMistake, "malformed number; " + numberForms, offset}
	case strings.ContainsRune("!&", first):
		return token{tokenMistake, "unexpected " + hint.Quote(string(first)) + "; the logical operators are and, or and not", offset}
	default:
		return token{tokenMistake, "unexpected character " + hint.Quote(string(first)) + "; text in an expression goes in straight quotes", offset}
	}
}

func startsStray(text string) bool {
	first, width := utf8.DecodeRuneInString(text)
	return width > 0 && !unicode.In(first, unicode.Letter, unicode.Digit, unicode.Mark) &&
		!strings.ContainsRune(`_"'.,:|+-~*/%<>=!()[]{}`, first)
}

// isSpace is Unicode's white space and, as in Jinja, the four ASCII separators.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

func isBlank(text string) bool { return strings.TrimLeftFunc(text, isSpace) == "" }

func plainLineBreaks(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
