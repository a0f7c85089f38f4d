// Package markdown cuts long text into messages, and tidies a reply that is
// still being written. Its cost is linear in the text, whatever the text holds.
package markdown

import "strings"

// Split cuts Markdown into pieces that each fit and together hold all of it.
// fits should be roughly monotone: what fits still does when it is shortened.
// Text that fits costs one call and comes back unchanged. No piece is blank, a
// character that does not fit is a piece of its own, and invalid UTF-8 is replaced.
//
// A cut falls between blocks, or else lines, sentences or words, and only as a
// last resort within a link, an emphasis or a grapheme cluster. The space at a
// cut is dropped. The next piece opens again whatever the cut fell in: quotes,
// list items with their numbers, a fence with its info string, a table with its
// header. Those are left out only where they would leave little room for text.
//
// A cut depends on nothing past the first character that does not fit, so when
// text is appended only the last piece changes. For a frame of a stream, use
// Split(Heal(frame), fits).
func Split(text string, fits func(piece string) bool) []string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if trimEnd(text) == "" {
		return nil
	}
	if fits(text) {
		return []string{text}
	}
	s := splitter{fits: fits, guess: firstGuess}
	text = trimEnd(text)
	s.rest = text[strings.LastIndexByte(text[:skipSpace(text, 0)], '\n')+1:]
	var pieces []string
	for s.rest != "" {
		pieces = append(pieces, s.next())
	}
	return pieces
}

// splitter takes pieces off the front of a text. It reads each piece by itself,
// as a platform will.
type splitter struct {
	fits func(string) bool
	// rest is the text that is in no piece yet. It does not end in space.
	rest string
	// heads are the ways to open the blocks that rest starts in, fullest first.
	heads []string
	guess int
}

func (s *splitter) next() string {
	for _, head := range append(s.heads, "") {
		if piece, ok := s.take(head); ok {
			return piece
		}
	}
	if indent := skipSpace(s.rest, 0); indent > 0 {
		s.rest = s.rest[indent:]
		return s.next()
	}
	end := runeEnd(s.rest, 0)
	piece := s.rest[:end]
	s.heads, s.rest = nil, s.rest[skipSpace(s.rest, end):]
	return piece
}

// maxOverhead is how many times longer a head may be than the room it leaves.
const maxOverhead = 4

// take cuts off a piece that starts with head, unless head leaves too little room.
func (s *splitter) take(head string) (piece string, ok bool) {
	room := longestFit(head, s.rest, s.guess, s.fits)
	if room == len(s.rest) {
		if piece, ok = s.last(head + s.rest); ok {
			s.rest = ""
			return piece, true
		}
	}
	s.guess = room + 1

	window := head + s.rest[:runeEnd(s.rest, skipSpace(s.rest, room))]
	r := rankMarkdown(window)
	// A closing fence needs room too, so back off until the piece fits with it.
	for limit, step := room, 1; limit > 0 && limit*maxOverhead >= len(head); step *= 2 {
		end := r.best(len(head), len(head)+limit)
		if end == 0 {
			break
		}
		if piece = closeFence(window[:end]); s.fits(piece) {
			s.heads, s.rest = resume(window[:end], s.rest[end-len(head):], room)
			return piece, true
		}
		step = max(step, len(piece)-end)
		limit = min(end-len(head)-1, max(room-step, limit/2))
	}
	return "", false
}

// last closes a fence that the text leaves open, and reports whether that fits.
func (s *splitter) last(piece string) (string, bool) {
	closed := closeFence(piece)
	if closed == piece || s.fits(closed) {
		return closed, true
	}
	return piece, readOutline(piece).endsInHalfCloser()
}
