package bot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
)

var errLookup = &engine.Failure{Kind: engine.FailProvider, Transient: true, Message: "a person could not be looked up just now"}

// vet finds the one person whom a template has picked from an audience.
func (b *Bot) vet(ctx context.Context, vet *engine.Vet, s scene) (*engine.Object, error) {
	email := strings.ToLower(strings.TrimSpace(vet.Who))
	account, found, err := b.findMember(ctx, email, s.place.Platform)
	if found {
		var person people.Person
		if person, err = b.people.Identify(ctx, account.Platform, chat.UserID(account.ID), people.Recent); err == nil {
			found, err = b.people.Among(ctx, person, vet.Among, people.Current)
		}
	}
	switch {
	case err != nil:
		b.log.Warn("looking up a picked approver", "run", s.run, "error", err)
		return nil, errLookup
	case !found:
		return nil, engine.Invalid("%.100q was picked, who is not among its approvers", email)
	}
	return new(engine.Object).Set("email", email), nil
}

// findMember returns the account of the member with an address, on one platform if they
// have one there.
func (b *Bot) findMember(ctx context.Context, email, preferred string) (_ engine.User, found bool, _ error) {
	roster := b.people.Reach(ctx, engine.Audience{Members: []string{email}}, preferred)
	if len(roster.Contacts) == 0 {
		return engine.User{}, false, roster.Err
	}
	return roster.Contacts[0][0], true, nil
}

// isMember implements work.Job.IsMember.
func (b *Bot) isMember(ctx context.Context, email string) (bool, error) {
	if b.config.Rehearsal || len(b.config.Platforms) == 0 {
		return slices.ContainsFunc(b.config.People.Entries, func(entry people.Entry) bool { return entry.Email == email }), nil
	}
	_, found, err := b.findMember(ctx, email, b.config.Platforms[0].Name())
	if err != nil {
		return false, fmt.Errorf("%w: %w", errLookup, err)
	}
	return found, nil
}
