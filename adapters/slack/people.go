package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/slack-go/slack"

	"github.com/bobbin/bobbin/bot/chat"
)

const (
	// slackbot is not marked as a bot.
	slackbot = "USLACKBOT"
	// maxDirects bounds the cache of direct-message channels.
	maxDirects = 4096
)

// Profile describes a user. Only someone in the token's own team is a member or a guest.
func (p *Platform) Profile(ctx context.Context, id chat.UserID) (chat.Profile, error) {
	user, err := p.api.GetUserInfoContext(ctx, string(id))
	if err != nil {
		return chat.Profile{}, failure("users.info", err)
	}
	profile := chat.Profile{
		Name:     cmp.Or(user.Profile.DisplayName, user.RealName, user.Profile.RealName, user.Name),
		Standing: p.standing(user),
	}
	if user.IsEmailConfirmed {
		profile.Email = user.Profile.Email
	}
	return profile, nil
}

func (p *Platform) standing(user *slack.User) chat.Standing {
	switch {
	case user.Deleted, user.IsBot, user.ID == slackbot:
		return chat.Inactive
	case user.IsStranger, user.TeamID != p.self.TeamID:
		return chat.Outsider
	case user.IsRestricted, user.IsUltraRestricted:
		return chat.Guest
	default:
		return chat.Member
	}
}

// UserByEmail finds only an account that has confirmed the address.
func (p *Platform) UserByEmail(ctx context.Context, email string) (chat.UserID, error) {
	user, err := p.api.GetUserByEmailContext(ctx, email)
	if err != nil {
		return "", failure("users.lookupByEmail", err)
	}
	if !user.IsEmailConfirmed {
		return "", fmt.Errorf("slack: %w: the address is not confirmed", chat.ErrNoSuchUser)
	}
	return chat.UserID(user.ID), nil
}

// GroupMembers lists a user group, given its id.
func (p *Platform) GroupMembers(ctx context.Context, group string) ([]chat.UserID, error) {
	ids, err := p.api.GetUserGroupMembersContext(ctx, group)
	if err != nil {
		return nil, failure("usergroups.users.list", err)
	}
	members := make([]chat.UserID, len(ids))
	for i, id := range ids {
		members[i] = chat.UserID(id)
	}
	return members, nil
}

// OpenDirect remembers its answers, since a direct-message channel keeps its id.
func (p *Platform) OpenDirect(ctx context.Context, user chat.UserID) (chat.Place, error) {
	p.directsMu.Lock()
	id, known := p.directs[user]
	p.directsMu.Unlock()
	if known {
		return chat.Place{Platform: name, Channel: id}, nil
	}

	channel, _, _, err := p.api.OpenConversationContext(ctx, &slack.OpenConversationParameters{Users: []string{string(user)}})
	if err == nil && channel == nil {
		err = errors.New("the answer names no channel")
	}
	if err != nil {
		return chat.Place{}, failure("conversations.open", err)
	}

	p.directsMu.Lock()
	defer p.directsMu.Unlock()
	if len(p.directs) >= maxDirects {
		clear(p.directs)
	}
	p.directs[user] = channel.ID
	return chat.Place{Platform: name, Channel: channel.ID}, nil
}
