package bot

import (
	"context"
	"slices"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
)

// restrict returns a search of only those collections that may be read in a scene.
func (b *Bot) restrict(ctx context.Context, search engine.Search, s scene) *engine.Task {
	search.Collections = slices.DeleteFunc(slices.Clone(search.Collections), func(name string) bool { return !b.mayRead(ctx, name, s) })
	return &engine.Task{Search: &search}
}

// mayRead is false in most channels, since everyone there reads the answer.
func (b *Bot) mayRead(ctx context.Context, collection string, s scene) bool {
	readers, restricted := b.config.Readers[collection]
	if !restricted {
		return true
	}
	if s.user.ID == "" || !s.direct && !slices.Contains(readers.Channels, s.place.Channel) {
		return false
	}
	person, err := b.people.Identify(ctx, s.user.Platform, chat.UserID(s.user.ID), people.Current)
	allowed := false
	if err == nil {
		allowed, err = b.people.Among(ctx, person, readers.Audience, people.Recent)
	}
	if err != nil {
		b.log.Warn("leaving out a collection whose readers could not be checked", "run", s.run, "collection", collection, "error", err)
	}
	return allowed
}
