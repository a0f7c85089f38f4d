package discord

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/adapters/internal/typed"
	"github.com/bobbin/bobbin/bot/chat"
)

// token is a mention of a user, a role or a channel, or a guild's own emoji.
var token = regexp.MustCompile(`<(@[!&]?|#|a?:\w+:)(\d+)>`)

// decodeTyped undoes Discord's encoding of text that was typed in a guild, or in none.
func (p *Platform) decodeTyped(encoded, guild string) typed.Message {
	ownRole, _ := p.ownRoles.get(guild)
	var t typed.Message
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
			t.MentionsBot = true
			rest = typed.AfterAddress(rest, before, opening)
		default:
			out.WriteString("@" + id)
			t.Aside = t.Aside || opening
			if kind != "@&" && !slices.Contains(t.Others, chat.UserID(id)) {
				t.Others = append(t.Others, chat.UserID(id))
			}
		}
	}
	t.Text = strings.TrimSpace(out.String() + rest)
	return t
}
