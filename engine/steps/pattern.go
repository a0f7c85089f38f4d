package steps

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/bobbin/bobbin/engine/source"
)

const (
	maxPattern = 500
	// maxSearched is how many characters of the left side a pattern sees.
	maxSearched = 10_000
)

var (
	// foreignSyntax finds Unicode classes and fuzzy matching such as {e<=1}, stepping
	// over other escapes. Go would take the first and misread the second.
	foreignSyntax = regexp.MustCompile(`\\[^pP]|(\\[pP]|\{(?:\d*<=?)?[deis](?:<=?\d+)?(?:,[^{}]*)?\})`)
	// backtracking matches the start of a lookaround or a backreference.
	backtracking = regexp.MustCompile(`^(?:\(\?<?[=!]|\\[1-9])`)
)

// loadPattern checks a regular expression now and compiles it at its first use,
// because counted repeats can make that a thousand times the work.
func loadPattern(node source.Node) func() *regexp.Regexp {
	written := patternText(node, "; combine several rules with all or any")
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(written) })
}

// patternText checks a regular expression. The advice says what to do without lookarounds.
func patternText(node source.Node, advice string) string {
	clean := node.Checkpoint()
	written := node.TextUpTo(maxPattern)
	if clean() {
		checkPattern(node, written, advice)
	}
	return written
}

func checkPattern(node source.Node, written, advice string) {
	if holdsTemplate(written) {
		node.Errorf("a regular expression must be written out, not a template")
		return
	}
	for _, match := range foreignSyntax.FindAllStringSubmatchIndex(written, -1) {
		if match[2] >= 0 {
			node.ErrorWithin(match[2], `\p{...} classes and fuzzy matching are not supported; use character ranges such as [a-z]`)
			return
		}
	}
	_, err := syntax.Parse(written, syntax.Perl)
	problem, invalid := errors.AsType[*syntax.Error](err)
	if !invalid {
		return
	}
	message := "invalid regular expression: " + problem.Code.String()
	if backtracking.MatchString(problem.Expr) {
		message = "lookarounds and backreferences are not supported" + advice
	}
	node.ErrorWithin(max(strings.Index(written, problem.Expr), 0), message)
}
