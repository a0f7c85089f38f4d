package discord

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot/chat"
)

// token is a mention of a user, a role or a channel, or a guild's own emoji.
var token = regexp.MustCompile(`<(@[!&]?|#|a?:\w+:)(\d+)>`)

// typed is a message as its author wrote it.
type typed struct {
	text        string
	others      []chat.UserID
	mentionsBot bool
	aside       bool
}

// decodeTyped undoes Discord's encoding of text that was typed in a guild, or in none.
func (p *Platform) decodeTyped(encoded, guild string) typed {
	ownRole, _ := p.ownRoles.get(guild)
	var t typed
	var out strings.Builder
	rest := strings.TrimSpace(encoded)
	for first := true; ; first = false {
		at := token.FindStringSubmatchIndex(rest)
		if at == nil {
			break
		}
		before, kind, id := rest[:at[0]], rest[at[2]:at[3]], rest[at[4]:at[5]]
		opening := first && before == ""
		out.WriteString(before)
		rest = rest[at[1]:]
		switch {
		case kind == "#":
			c, _ := p.channels.get(id)
			out.WriteString("#" + cmp.Or(c.Name, id))
		case kind[0] != '@':
			out.WriteString(strings.TrimPrefix(kind, "a"))
		case id == p.self, id == ownRole:
			t.mentionsBot = true
			rest = afterAddress(rest, before, opening)
		default:
			out.WriteString("@" + id)
			t.aside = t.aside || opening
			if kind != "@&" && !slices.Contains(t.others, chat.UserID(id)) {
				t.others = append(t.others, chat.UserID(id))
			}
		}
	}
	t.text = strings.TrimSpace(out.String() + rest)
	return t
}

// afterAddress drops what only set the bot's mention apart: the punctuation of
// "@bot: hello", and the second space of "so @bot hello".
func afterAddress(after, before string, opening bool) string {
	switch {
	case opening && (strings.HasPrefix(after, ": ") || strings.HasPrefix(after, ", ")):
		return after[len(": "):]
	case before == "" || strings.HasSuffix(before, " ") || strings.HasSuffix(before, "\n"):
		return strings.TrimPrefix(after, " ")
	default:
		return after
	}
}
