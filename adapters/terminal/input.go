package terminal

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// Event is a message that a user types into the conversation.
func (t *Terminal) Event(user chat.UserID, text string) chat.Event {
	return chat.Event{
		Place: chat.Place{Platform: Name, Channel: cmp.Or(t.options.Channel, "local"), Thread: "1"},
		Keys:  []string{t.nextKey()}, User: user, Sent: time.Now(),
		Text: strings.TrimSpace(text), Direct: true,
	}
}

func (t *Terminal) nextKey() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.typed++
	return strconv.Itoa(t.typed)
}

// Type hands the bot a line, and reports whether the bot now has work to do. A line
// that begins with the label of a request's button presses it, and the rest of the
// line fills the form that opens. Any other line is a message.
func (t *Terminal) Type(ctx context.Context, bot chat.Handler, user chat.UserID, line string) (bool, error) {
	label, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	click, found := t.button(user, label, rest != "")
	if !found {
		return true, bot.Hear(ctx, t.Event(user, line))
	}
	click.Key = t.nextKey()
	response := bot.Click(ctx, click)
	if form := response.Form; form != nil {
		if rest == "" && !form.Fields[0].Optional {
			t.Note("Type the text after " + label + ".")
			return false, nil
		}
		click.Key, click.Action, click.Fields = t.nextKey(), form.Action, make([]string, len(form.Fields))
		click.Fields[0] = rest
		response = bot.Click(ctx, click)
	}
	if response.Private != "" {
		t.Note(response.Private)
	}
	return response.Private == "", nil
}

// button finds a button on the newest open request that the user can see. The
// primary button opens no form, so a line with more text does not press it.
func (t *Terminal) button(user chat.UserID, label string, withText bool) (chat.Click, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, s := range slices.Backward(t.shown) {
		if !isRequest(s.message) || cmp.Or(t.recipient(s.place), user) != user {
			continue
		}
		for _, button := range s.message.Buttons {
			if strings.EqualFold(button.Label, label) && (!withText || button.Style != chat.Primary) {
				origin := chat.Origin{User: user, Place: s.place, Message: chat.MessageID(strconv.Itoa(i))}
				return chat.Click{Origin: origin, Action: button.Action}, true
			}
		}
	}
	return chat.Click{}, false
}

// isRequest tells an approval, whose buttons must be pressed, from a question,
// whose answer is simply typed.
func isRequest(message chat.Message) bool {
	return slices.ContainsFunc(message.Buttons, func(button chat.Button) bool { return button.Style == chat.Danger })
}

// LastNotice returns the plain text of the latest message.
func (t *Terminal) LastNotice() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range slices.Backward(t.shown) {
		if len(s.message.Quotes) > 0 {
			return s.message.Quotes[0].Text
		}
	}
	return ""
}
