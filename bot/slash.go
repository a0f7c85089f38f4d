package bot

import (
	"context"

	"github.com/bobbin/bobbin/bot/chat"
)

func (b *Bot) Command(context.Context, chat.Command) chat.Response { return chat.Response{} }
func (b *Bot) Complete(context.Context, chat.Origin, string) []string { return nil }
