package work

import (
	"fmt"

	"github.com/bobbin/bobbin/engine"
)

// refusal is the failure of a task that was not begun.
func refusal(format string, args ...any) error {
	return &engine.Failure{Kind: engine.FailInvalid, Message: fmt.Sprintf(format, args...)}
}
