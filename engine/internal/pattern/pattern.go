// Package pattern loads the regular expressions that a workflow's author writes.
package pattern

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/bobbin/bobbin/engine/source"
)

// MaxLength is the most characters in one.
const MaxLength = 500

// backtracking matches the start of a lookaround or a backreference.
var backtracking = regexp.MustCompile(`^(?:\(\?<?[=!]|\\[1-9])`)

// Check reports a node whose text is not a regular expression. The advice says what to do
// without lookarounds.
func Check(node source.Node, advice string) {
	written := node.Text()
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

// Lazy compiles a checked expression at its first use, because counted repeats can make that a
// thousand times the work of checking it.
func Lazy(written string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(written) })
}
