package discord

import (
	"context"
	"hash/crc32"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/bobbin/bobbin/bot/chat"
)

// Find reads the latest 100 messages of a place. Discord seldom tells a fetched
// message's nonce, so it also knows the key by the watermark in a message's small
// print, and by the nonces that the gateway has shown this process. Should it miss
// a message of the last few minutes, posting again returns that message.
func (p *Platform) Find(ctx context.Context, in chat.Place, key string) (chat.MessageID, error) {
	latest, err := p.latest(ctx, channelOf(in))
	if errorCode(err) == discordgo.ErrCodeUnknownChannel && in.Thread != "" {
		latest, err = p.latest(ctx, in.Channel)
	}
	if err != nil {
		return "", failure("reading messages", err)
	}
	mark := watermark(key)
	for _, m := range latest {
		seen, _ := p.nonces.get(m.ID)
		if m.Author.ID == p.self && (seen == key || m.nonce() == key || strings.Contains(m.Content, mark)) {
			return p.idOf(&m), nil
		}
	}
	return "", nil
}

func (p *Platform) latest(ctx context.Context, channel string) (messages []message, err error) {
	err = p.api.get(ctx, discordgo.EndpointChannelMessages(channel)+"?limit=100", &messages)
	return messages, err
}

// zeroWidth are the digits of a watermark.
var zeroWidth = []rune("\u200b\u200c\u200d\u2060")

// watermark is a key's checksum in characters that show as nothing. It goes only in
// small print, so that copying a reply or a draft never copies it. Its first
// character is a space, which keeps it out of a web address.
func watermark(key string) string {
	mark := []rune{' '}
	sum := crc32.ChecksumIEEE([]byte(key))
	for range 16 {
		mark = append(mark, zeroWidth[sum%4])
		sum /= 4
	}
	return string(mark)
}
