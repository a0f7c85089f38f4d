package nodes

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/nodes/internal/spec"
)

// maxComplaint is the most bytes of standard error in a failure's message. A chat shows
// that much whole, so its last lines are not lost.
const maxComplaint = 800

var (
	passingTrouble = regexp.MustCompile(`(?i)time[d ]*out|deadline exceeded|\bE(?:CONN(?:RESET|REFUSED|ABORTED)|PIPE|AI_AGAIN)\b|` +
		`connection (?:was )?(?:reset|refused|closed|aborted|lost|error)|(?:failed to|could not|couldn't) connect|broken (?:pipe|connection)|` +
		`socket hang up|network (?:error|is unreachable)|rate.?limit|too many requests|` +
		`internal server error|bad gateway|service unavailable|\b(?:429|5\d\d)\b`)
	// position matches a place in a program, whose number is no status.
	position = regexp.MustCompile(`\bline \d+|\.\w+:\d+(?::\d+)?`)
)

func (v visit) runShell(shell *spec.Shell) {
	v.Do(v.node.ID, engine.Task{Shell: &engine.Shell{
		Runtime: shell.Runtime, Source: shell.Source.Expand(v.round()), Script: shell.Script, Deps: shell.Deps, Timeout: shell.Timeout,
	}})
}

// exited gives a program's output, even if it failed.
func exited(exit *engine.Exit) (*value.Object, error) {
	output := textOutput(strings.TrimRight(exit.Stdout, "\r\n"))
	if exit.Code == 0 {
		return output, nil
	}
	return output, exitFailure("it", exit)
}

func exitFailure(program string, exit *engine.Exit) *engine.Failure {
	message := fmt.Sprintf("%s exited with code %d", program, exit.Code)
	if complaint := strings.TrimSpace(exit.Stderr); len(complaint) > maxComplaint {
		message += ": …" + tail(complaint, maxComplaint)
	} else if complaint != "" {
		message += ": " + complaint
	}
	return &engine.Failure{
		Kind: engine.FailInvalid, Message: message,
		Transient: passingTrouble.MatchString(position.ReplaceAllString(exit.Stderr, "")),
	}
}
