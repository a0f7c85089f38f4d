package bot

import (
	"context"
	"slices"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
)

// reader is who a search is for, and where its answer will be read.
type reader struct {
	user   engine.User
	place  chat.Place
	direct bool
}

// restrict returns a wait whose search, if it has one, is only of the collections
// that the reader may read.
func (b *Bot) restrict(ctx context.Context, wait *engine.Wait, r reader) *engine.Wait {
	if wait.Task.Search == nil {
		return wait
	}
	restricted, search := *wait, *wait.Task.Search
	search.Collections = slices.DeleteFunc(slices.Clone(search.Collections), func(name string) bool { return !b.mayRead(ctx, name, r) })
	restricted.Task = &engine.Task{Search: &search}
	return &restricted
}

// mayRead is false in most channels, since everyone there reads the answer.
func (b *Bot) mayRead(ctx context.Context, collection string, r reader) bool {
	readers, restricted := b.config.Readers[collection]
	if !restricted {
		return true
	}
	if !r.direct && !slices.Contains(readers.Channels, r.place.Channel) {
		return false
	}
	person, err := b.people.Identify(ctx, r.user.Platform, chat.UserID(r.user.ID), people.Current)
	allowed := false
	if err == nil {
		allowed, err = b.people.Among(ctx, person, readers.Audience, people.Recent)
	}
	if err != nil {
		b.log.Warn("leaving out a collection whose readers could not be checked", "collection", collection, "error", err)
	}
	return allowed
}
