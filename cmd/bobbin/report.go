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
	}
}

func exitCode(status engine.Status) int {
	switch status {
	case engine.Succeeded:
		return 0
	case engine.Waiting:
		return exitWaiting
	default:
		return exitFailed
	}
}
