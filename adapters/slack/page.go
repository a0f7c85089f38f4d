package slack

import (
	"context"

	"github.com/bobbin/bobbin/bot/chat"
)

func (p *Platform) Show(context.Context, chat.Origin, []chat.Message) error { return chat.ErrRefused }
