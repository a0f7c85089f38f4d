package main

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/bobbin/bobbin/engine"
)

// report is what run --json prints. Its lists and maps are never null.
type report struct {
	ID       string                `json:"id"`
	Workflow string                `json:"workflow"`
	Status   engine.Status         `json:"status"`
	Error    string                `json:"error"`
	Warnings []string              `json:"warnings"`
	Replies  []string              `json:"replies"`
	Steps    map[string]stepReport `json:"steps"`
	// Question or Approval is what a waiting run waits for.
	Question *engine.Question `json:"question,omitempty"`
	Approval *engine.Approval `json:"approval,omitempty"`
}

type stepReport struct {
	Status     engine.Status  `json:"status"`
	Input      *engine.Object `json:"input"`
	Output     *engine.Object `json:"output"`
	Error      string         `json:"error,omitempty"`
	Retries    int            `json:"retries,omitempty"`
	StartedAt  time.Time      `json:"started_at"`
	DurationMS int64          `json:"duration_ms"`
	Usage      engine.Usage   `json:"usage,omitzero"`
}

func (l *local) report(workflow string, unusedAnswers []string) report {
	r := report{Workflow: workflow, Warnings: []string{}, Replies: append([]string{}, l.replies...), Steps: map[string]stepReport{}}
	run := l.run
	if run == nil {
		r.Status, r.Error = engine.Failed, l.terminal.LastNotice()
		return r
	}
	r.ID, r.Status, r.Error = run.ID, run.Status, run.Error
	r.Warnings = append(r.Warnings, run.Warnings...)
	if len(unusedAnswers) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the run ended before these answers were needed: %q", unusedAnswers))
	}
	for name, step := range run.Steps {
		r.Steps[name] = reportStep(step)
	}
	for _, wait := range run.Waits {
		r.Question, r.Approval = wait.Question, wait.Approval
	}
	return r
}

func reportStep(step *engine.Step) stepReport {
	r := stepReport{
		Status: step.Status, Input: cmp.Or(step.Input, &engine.Object{}), Output: cmp.Or(step.Output, &engine.Object{}),
		Retries: step.Retries, StartedAt: step.StartedAt, Usage: step.Usage,
	}
	if step.Status.Ended() {
		r.DurationMS = step.EndedAt.Sub(step.StartedAt).Milliseconds()
	}
	if step.Failure != nil {
		r.Error = step.Failure.Message
	}
	if step.Status == engine.Cancelled {
		r.Status, r.Error = engine.Failed, "the run was cancelled"
	}
	return r
}

func (r report) printWarnings(out io.Writer) {
	for _, warning := range r.Warnings {
		fmt.Fprintln(out, "warning:", warning)
	}
	if r.Status == engine.Waiting {
		fmt.Fprintln(out, "The run is left waiting. Answer it with --answer, or use bobbin chat.")
	}
}

func (r report) exitCode() int {
	switch r.Status {
	case engine.Succeeded:
		return 0
	case engine.Waiting:
		return exitWaiting
	default:
		return exitFailed
	}
}
