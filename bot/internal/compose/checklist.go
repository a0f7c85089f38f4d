package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/engine"
)

// These keep a checklist within one message on any platform.
const (
	maxChecklist = 30
	maxNodeName  = 40
)

var marks = map[engine.Status]chat.Mark{
	"": chat.MarkPending, engine.Running: chat.MarkRunning, engine.Waiting: chat.MarkWaiting, engine.Succeeded: chat.MarkSucceeded,
	engine.Failed: chat.MarkFailed, engine.Cancelled: chat.MarkFailed, engine.Skipped: chat.MarkSkipped,
}

// Checklist shows where each node of a run stands. Of a large graph it shows the nodes
// that matter most now, and counts the rest.
func Checklist(run *engine.Run, outline engine.Outline) chat.Message {
	statuses, counts := make([]engine.Status, len(outline.Boxes)), map[engine.Status]int{}
	for i, box := range outline.Boxes {
		if record := run.Steps[box.Name]; record != nil {
			statuses[i] = record.Status
		}
		counts[statuses[i]]++
	}
	var lines []string
	for _, i := range mostTelling(statuses) {
		line := string(marks[statuses[i]]) + " " + clip(outline.Boxes[i].Name, maxNodeName)
		if status := statuses[i]; status != "" && status != engine.Succeeded {
			line += " (" + string(status) + ")"
		}
		lines = append(lines, line)
	}
	if hidden := len(statuses) - len(lines); hidden > 0 {
		lines = append(lines, fmt.Sprintf("… and %d more", hidden))
	}
	message := Plain(clip(run.Workflow, maxName), strings.Join(lines, "\n"))
	message.Notes, message.Purpose = []string{tally(counts, len(statuses))}, chat.Checklist
	if line, step := run.Activity(false); strings.HasPrefix(step, "(") {
		message.Notes = append(message.Notes, clip(line, maxName))
	}
	if !run.Status.Ended() {
		message.Buttons = stopButton(run)
	}
	return message
}

// mostTelling returns the positions of the nodes to show, in order.
func mostTelling(statuses []engine.Status) []int {
	var shown []int
	for _, wanted := range []engine.Status{
		engine.Failed, engine.Waiting, engine.Running, engine.Cancelled, "", engine.Succeeded, engine.Skipped,
	} {
		for i, status := range statuses {
			if status == wanted && len(shown) < maxChecklist {
				shown = append(shown, i)
			}
		}
	}
	slices.Sort(shown)
	return shown
}

func tally(counts map[engine.Status]int, total int) string {
	parts := []string{fmt.Sprintf("%d of %d done", counts[engine.Succeeded], total)}
	for _, status := range []engine.Status{engine.Skipped, engine.Failed} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return strings.Join(parts, " · ")
}
