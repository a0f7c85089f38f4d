package main

import (
	"fmt"
	"io"

	"github.com/bobbin/bobbin/bot/report"
	"github.com/bobbin/bobbin/engine"
)

func (l *local) report(workflow string, unusedAnswers []string) report.Run {
	if l.run == nil {
		return report.Of(&engine.Run{Workflow: workflow, Status: engine.Failed, Error: l.terminal.LastNotice()})
	}
	r := report.Of(l.run)
	r.Replies = append([]string{}, l.replies...)
	if len(unusedAnswers) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the run ended before these answers were needed: %q", unusedAnswers))
	}
	return r
}

func printWarnings(out io.Writer, r report.Run) {
	for _, warning := range r.Warnings {
		fmt.Fprintln(out, "warning:", warning)
	}
	if r.Status == engine.Waiting {
		fmt.Fprintln(out, "The run is left waiting. Answer it with --answer, or use bobbin chat.")
	} else if r.Resumable {
		fmt.Fprintln(out, "To go on from where it stopped: bobbin resume", r.ID)
	}
}

// exitWith ends a command with the code for a run's status, unless it has an error of its own.
func exitWith(status engine.Status, err error) error {
	switch {
	case err != nil || status == engine.Succeeded:
		return err
	case status.Ended():
		return exit{code: exitFailed}
	default:
		return exit{code: exitWaiting}
	}
}
