package template

// Piece is a stretch of a rendered template.
type Piece struct {
	Text string
	// Embedded is set for a value that stands among other things. It is not for the
	// author's own text, nor for a value that is all of the template or of the branch
	// that is all of it.
	Embedded bool
}

// Pieces renders the template like Text, for a caller that must escape its values.
func (t *Template) Pieces(scope Scope) (_ []Piece, err error) {
	defer catch[failure](&err)
	return t.body.pieces(newRun(scope), true), nil
}

func (b body) pieces(r *run, alone bool) []Piece {
	alone = alone && b.only() != nil
	var pieces []Piece
	for _, part := range b {
		if block, ok := part.(branches); ok {
			pieces = append(pieces, block.chosen(r).pieces(r, alone)...)
			continue
		}
		start := r.out.Len()
		part.render(r)
		_, isValue := part.(output)
		pieces = append(pieces, Piece{Text: r.out.String()[start:], Embedded: isValue && !alone})
	}
	return pieces
}

// Opening returns the pieces that every rendering starts with: the author's text up to the
// first {% if %}, and a piece with no text in the place of each {{ }} there.
func (t *Template) Opening() []Piece {
	var pieces []Piece
	for _, part := range t.body {
		switch part := part.(type) {
		case verbatim:
			pieces = append(pieces, Piece{Text: string(part)})
		case output:
			pieces = append(pieces, Piece{Embedded: !t.IsExpression()})
		default:
			return pieces
		}
	}
	return pieces
}
