package discord

import (
	"cmp"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// Seen returns a member as their last message, interaction or listing showed them.
// That tells their roles in one guild, which are all of them only if there is no other.
func (p *Platform) Seen(user chat.UserID) (chat.Sighting, bool) { return p.sightings.get(string(user)) }

// see notes a member of one of the guilds. An event from direct messages has none.
func (p *Platform) see(m member) {
	if m.User.ID == "" || m.User.Bot || m.User.System {
		return
	}
	profile := chat.Profile{Name: cmp.Or(m.Nick, m.User.GlobalName, m.User.Username), Standing: chat.Member, Groups: append([]string{}, m.Roles...)}
	p.sightings.put(m.User.ID, chat.Sighting{Profile: profile, At: time.Now(), Partial: len(p.guilds) > 1})
}
