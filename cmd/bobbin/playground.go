package main

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bobbin/bobbin/adapters/playground"
	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/bolt"
)

// rehearsal is the playground, cast from a home.
type rehearsal struct {
	home     *home
	platform *playground.Platform
	// standIns are the people that no settings name.
	standIns []playground.Person
	// store, if set, takes the place of one that holds real people's runs.
	store store.Store
}

// openRehearsal keeps apart from the home's store if asked to. Nothing real can then be
// read, decided or set off by the playground's people.
func openRehearsal(h *home, apart bool, log *slog.Logger) (_ *rehearsal, err error) {
	r := &rehearsal{home: h, standIns: []playground.Person{
		{Email: "author@playground.test", Roles: []string{engine.Admin}},
		{Email: "approver@playground.test", Roles: h.everyRole()},
		{Email: "member@playground.test"},
	}}
	cast := slices.Clone(r.standIns)
	for _, entry := range h.settings.People.Entries {
		cast = append(cast, playground.Person{Email: entry.Email, Roles: entry.Roles})
	}
	r.platform = playground.New(cast, log)
	if apart {
		r.store, err = bolt.Open(filepath.Join(h.dataFolder(), "playground.db"))
	}
	return r, err
}

var roleList = regexp.MustCompile(`roles: \[([^]]+)]`)

// everyRole lists the roles of the settings, and those that the starters name without them.
func (h *home) everyRole() []string {
	roles := h.settings.Home().Roles
	for _, definition := range h.catalog.List() {
		for _, list := range roleList.FindAllStringSubmatch(definition.Text, -1) {
			if definition.IsStarter() {
				roles = append(roles, strings.Split(list[1], ", ")...)
			}
		}
	}
	slices.Sort(roles)
	return slices.DeleteFunc(slices.Compact(roles), func(role string) bool { return role == engine.Viewer })
}

func (r *rehearsal) amend(config *bot.Config) {
	config.Platforms, config.Rehearsal = []chat.Platform{r.platform}, true
	if r.store != nil {
		config.Store, config.Ledger = r.store, nil
	}
	// An entry without an address is sent no mail.
	for _, person := range r.standIns {
		config.People.Entries = append(slices.Clip(config.People.Entries), people.Entry{
			Accounts: map[string]chat.UserID{playground.Name: chat.UserID(person.Email)}, Roles: person.Roles,
		})
	}
}

// run keeps the playground's people and channels up with the workflows, until ctx ends.
func (r *rehearsal) run(ctx context.Context) {
	defer r.platform.Close()
	for tick := time.Tick(500 * time.Millisecond); ; {
		r.introduce()
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

func (r *rehearsal) introduce() {
	s := r.home.settings
	r.platform.Introduce(nil, slices.Sorted(maps.Keys(s.Routes)))
	for _, name := range slices.Sorted(maps.Keys(s.Collections)) {
		r.platform.Introduce(s.Collections[name].Readers.Members, s.Collections[name].Readers.Channels)
	}
	for _, project := range append(r.home.projectNames(), "") {
		for _, definition := range r.home.catalog.In(project).List() {
			r.platform.Introduce(definition.Access.Members, definition.Access.Channels)
			for _, trigger := range definition.Triggers {
				if !definition.IsStarter() {
					r.platform.Introduce([]string{trigger.Owner}, []string{trigger.To.Channel})
				}
			}
		}
	}
}

// windUp cancels what the playground left open, so that no real person is asked to decide it.
func windUp(ctx context.Context, b *bot.Bot) error {
	const most = 10_000
	open, err := b.Runs(ctx, bot.RunQuery{Limit: most, Matches: func(run bot.Summary) bool {
		return run.User.Platform == playground.Name && !run.Status.Ended()
	}})
	for _, run := range open {
		if _, failed := b.Cancel(ctx, run.ID); !errors.Is(failed, bot.ErrEnded) {
			err = errors.Join(err, failed)
		}
	}
	return err
}
