package common

import (
	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/source"
)

// Undeclared records that the settings lack a role or a model. Unless its name is a
// slip for a known one, it says where to add it.
func Undeclared(node source.Node, what string, known []string) {
	if node.Halted() {
		return
	}
	message := hint.Unknown(what, node.Word(), known)
	if _, slip := hint.Nearest(node.Word(), known); !slip {
		message += "; name your own under " + what + "s in bobbin.yaml"
	}
	node.Errorf("%s", message)
}
