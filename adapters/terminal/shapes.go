package terminal

import (
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot/chat"
)

// A message does not say what it is for, so a terminal tells that from its parts.

// isRequest tells an approval or a handoff, whose buttons must be pressed, from a
// question, whose answer is simply typed.
func isRequest(message chat.Message) bool {
	return isHandoff(message) || slices.ContainsFunc(message.Buttons, func(button chat.Button) bool { return button.Style == chat.Danger })
}

func isHandoff(message chat.Message) bool {
	return len(message.Buttons) == 1 && message.Buttons[0].Style == chat.Primary && message.Buttons[0].Label == "Resolve"
}

// isQuestion leaves out streams and progress lines, whose one button is Stop.
func isQuestion(message chat.Message) bool {
	hasControls := message.Menu != nil || len(message.Buttons) > 0
	return hasControls && message.Text != "" && !message.Partial && !isRequest(message)
}

// isProgress reports whether a message is only small print with a button.
func isProgress(m chat.Message) bool {
	return m.Label == "" && m.Text == "" && len(m.Quotes) == 0 && len(m.Buttons) > 0
}

func wantsFile(m chat.Message) bool {
	return m.Text != "" && !isRequest(m) && strings.Contains(strings.ToLower(strings.Join(m.Notes, " ")), "attach")
}

// reachedNobody reports whether a message is the notice of a request that no approver was sent.
func reachedNobody(m chat.Message) bool {
	return len(m.Quotes) == 1 && strings.HasPrefix(m.Quotes[0].Text, "This needs an approval, but nobody could be reached")
}
