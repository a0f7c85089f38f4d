package bot

import (
	"context"

	"github.com/bobbin/bobbin/bot/chat"
)

// nowhere is the platform of a conversation that has no chat, such as that of a run from
// the API. What is sent there is dropped.
type nowhere struct{}

var noPlace = chat.Place{Platform: "nowhere"}

func (nowhere) Fits(chat.Message) bool        { return true }
func (nowhere) Limits(chat.Place) chat.Limits { return chat.Limits{} }
func (nowhere) Link(chat.Place) string        { return "" }

func (nowhere) Post(_ context.Context, _ chat.Place, key string, _ chat.Message) (chat.MessageID, error) {
	return chat.MessageID(key), nil
}

func (nowhere) Find(context.Context, chat.Place, string) (chat.MessageID, error)     { return "", nil }
func (nowhere) Edit(context.Context, chat.Place, chat.MessageID, chat.Message) error { return nil }
func (nowhere) Remove(context.Context, chat.Place, chat.MessageID) error             { return nil }
func (nowhere) OpenDirect(context.Context, chat.UserID) (chat.Place, error)          { return noPlace, nil }
func (nowhere) Whisper(context.Context, chat.Origin, string) error                   { return nil }
func (nowhere) Show(context.Context, chat.Origin, []chat.Message) error              { return nil }
func (nowhere) Redraw(context.Context, chat.Origin, chat.Message) error              { return nil }
