package markdown

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

func trimEnd(s string) string { return strings.TrimRightFunc(s, unicode.IsSpace) }

// skipSpace returns the first offset from i on that holds no space, or len(s).
func skipSpace(s string, i int) int {
	return len(s) - len(strings.TrimLeftFunc(s[i:], unicode.IsSpace))
}

// runeEnd returns the offset after the character at i, or len(s).
func runeEnd(s string, i int) int {
	_, size := utf8.DecodeRuneInString(s[i:])
	return i + size
}

// runeStart moves i back to the start of the character that it is in. Past the
// end it returns len(s).
func runeStart(s string, i int) int {
	if i >= len(s) {
		return len(s)
	}
	for start := i; start >= 0 && start > i-utf8.UTFMax; start-- {
		if utf8.RuneStart(s[start]) && runeEnd(s, start) > i {
			return start
		}
	}
	return i
}

// runLength counts the repeats of the byte at i.
func runLength(s string, i int) int {
	return len(s) - i - len(strings.TrimLeft(s[i:], s[i:i+1]))
}

// afterWord reports whether an ASCII letter or digit comes right before i. Other
// scripts do not count, since some put no space between words.
func afterWord(s string, i int) bool {
	return i > 0 && s[i-1] < utf8.RuneSelf && (unicode.IsLetter(rune(s[i-1])) || unicode.IsDigit(rune(s[i-1])))
}

// gap is the place between two characters.
type gap struct {
	before, after rune
	// joined is set when the two are drawn as one: a grapheme cluster.
	joined bool
}

// gaps yields every gap in s, with its offset.
func gaps(s string) iter.Seq2[int, gap] {
	return func(yield func(int, gap) bool) {
		var before rune
		halfFlag := false
		for i, r := range s {
			regional := unicode.Is(unicode.Regional_Indicator, r)
			joined := halfFlag && regional || before == zeroWidthJoiner || before == '\r' && r == '\n' || extends(r)
			if i > 0 && !yield(i, gap{before, r, joined}) {
				return
			}
			before, halfFlag = r, regional && !halfFlag
		}
	}
}

const zeroWidthJoiner = '\u200d'

// extenders are what attaches to the character before it, besides marks.
var extenders = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x1160, Hi: 0x11ff, Stride: 1}, // Hangul vowels and finals
		{Lo: 0x200c, Hi: 0x200d, Stride: 1}, // joiners
	},
	R32: []unicode.Range32{
		{Lo: 0x1f3fb, Hi: 0x1f3ff, Stride: 1}, // skin tones
		{Lo: 0xe0020, Hi: 0xe007f, Stride: 1}, // the tags of a region's flag
	},
}

func extends(r rune) bool {
	return r > unicode.MaxLatin1 && (unicode.IsMark(r) || unicode.Is(extenders, r))
}
