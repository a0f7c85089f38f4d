package steps

import (
	"slices"

	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/source"
)

// What the steps format has and this version lacks. Each is refused by its name,
// rather than taken for a slip. A kind lists its own keys.
var (
	unsupportedKinds = []string{
		"handoff",
	}
	unsupportedAskTypes     = []string{"file", "number"}
	unsupportedApproverKeys = []string{"pick"}
)

// refuseUnsupported reports a value that is among the names, and returns whether it was.
func refuseUnsupported(node source.Node, what string, names []string) bool {
	if !node.IsScalar() || !slices.Contains(names, node.Text()) {
		return false
	}
	node.Unsupported("the " + what + " " + hint.Quote(node.Text()))
	return true
}
