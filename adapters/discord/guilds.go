package discord

import "slices"

// guild is how the gateway describes a guild at the start of a session.
type guild struct {
	ID       string    `json:"id"`
	Roles    []role    `json:"roles"`
	Channels []channel `json:"channels"`
	Threads  []channel `json:"threads"`
}

// role has the tags that discordgo's own type lacks.
type role struct {
	ID   string `json:"id"`
	Tags struct {
		Bot string `json:"bot_id"`
	} `json:"tags"`
}

type newRole struct {
	Guild string `json:"guild_id"`
	Role  role   `json:"role"`
}

func (p *Platform) learnGuild(g *guild) {
	for _, r := range g.Roles {
		p.learnRole(g.ID, r)
	}
	for _, c := range slices.Concat(g.Threads, g.Channels) {
		c.Guild = g.ID
		p.learnChannel(&c)
	}
}

func (p *Platform) learnRole(guild string, r role) {
	if r.Tags.Bot == p.self && p.serves(guild) {
		p.ownRoles.put(guild, r.ID)
	}
}

func (p *Platform) learnChannel(c *channel) {
	if p.serves(c.Guild) {
		p.channels.put(c.ID, *c)
	}
}
