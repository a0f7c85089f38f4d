package markdown

// firstGuess is how many bytes are tried before anything is known of the limit.
const firstGuess = 1024

// longestFit returns how many bytes of text, in whole characters, fit after head.
// It searches outwards from guess, so that the cost follows the size of a piece
// and not of the text. Which lengths it tries does not depend on what follows them.
func longestFit(head, text string, guess int, fits func(string) bool) int {
	fitting, tooLong := 0, max(guess, 1)
	try := func(n int) bool { return fits(head + text[:runeStart(text, n)]) }
	for try(tooLong) {
		if tooLong >= len(text) {
			return len(text)
		}
		fitting, tooLong = tooLong, 2*tooLong
	}
	for tooLong-fitting > 1 {
		if middle := (fitting + tooLong) / 2; middle < len(text) && try(middle) {
			fitting = middle
		} else {
			tooLong = middle
		}
	}
	return runeStart(text, fitting)
}
