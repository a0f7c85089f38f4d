package engine

import "fmt"

// Invalid returns a failure of the kind FailInvalid, which trying again would not mend.
func Invalid(format string, args ...any) *Failure {
	return &Failure{Kind: FailInvalid, Message: fmt.Sprintf(format, args...)}
}
