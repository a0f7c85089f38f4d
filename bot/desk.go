package bot

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// maxEntries is how far into each index the approvals page looks.
const maxEntries = 500

// Denial is an error whose text is for the person who asked.
type Denial string

func (d Denial) Error() string { return string(d) }

// desk is the approvals page of one person. They see the requests that name them
// and their own, and an admin sees all.
type desk struct {
	bot      *Bot
	surface  compose.Surface
	identity string
	// naming are the readers' names under which a request names this person, and
	// watching those under which they may only look.
	naming, watching []string
}

// line is an entry on someone's desk.
type line struct {
	*entry
	mayDecide bool
}

// browse answers a click or a command with a part of the approvals page.
func (b *Bot) browse(ctx context.Context, from chat.Origin, control compose.Control) chat.Response {
	page, err := b.approvalsPage(ctx, from, control)
	if told, ok := errors.AsType[Denial](err); ok {
		return chat.Response{Private: string(told)}
	} else if err != nil {
		b.log.Warn("reading the approvals page", "user", from.User, "error", err)
		return chat.Response{Private: compose.CannotList}
	}
	return chat.Response{Page: page}
}

func (b *Bot) approvalsPage(ctx context.Context, from chat.Origin, control compose.Control) ([]chat.Message, error) {
	d, err := b.deskOf(ctx, from.Place.Platform, from.User)
	if err != nil {
		return nil, err
	}
	if d.surface = b.surface(from.Place); control.Verb == compose.Open {
		return d.open(ctx, control)
	}
	return d.lists(ctx, control)
}

func (b *Bot) deskOf(ctx context.Context, platform string, user chat.UserID) (*desk, error) {
	person, err := b.people.Identify(ctx, platform, user, people.Current)
	if err != nil {
		return nil, err
	}
	if !b.people.Welcome(person) {
		return nil, Denial(compose.NotWelcome)
	}
	d := &desk{bot: b, identity: people.Identity(person.User)}
	d.watching = []string{askedBy + d.identity}
	for _, role := range b.people.Roles(ctx, person) {
		if d.naming = append(d.naming, namingRole+role); role == engine.Admin {
			d.watching = []string{everything}
		}
	}
	if person.Standing == chat.Member && person.Email != "" {
		d.naming = append(d.naming, namingUser+person.Email)
	}
	return d, nil
}

func (d *desk) lists(ctx context.Context, control compose.Control) ([]chat.Message, error) {
	waiting, err := d.lines(ctx, waitingList)
	if err != nil {
		return nil, err
	}
	decided, err := d.lines(ctx, decidedList)
	if err != nil {
		return nil, err
	}
	room, from := d.surface.PageItems-2, max(control.Option, 0)
	switch control.Verb {
	case compose.ListWaiting:
		return d.section(ctx, control.Verb, waiting, from, room)
	case compose.ListDecided:
		return d.section(ctx, control.Verb, decided, from, room)
	}
	forDecided := max(min(len(decided), room/3), room-len(waiting))
	first, err := d.section(ctx, compose.ListWaiting, waiting, 0, room-forDecided)
	if err != nil {
		return nil, err
	}
	second, err := d.section(ctx, compose.ListDecided, decided, 0, forDecided)
	return append(first, second...), err
}

// lines merges the person's indexes. Waiting requests come oldest first, with those
// that they can decide ahead of the rest, and decided ones newest first.
func (d *desk) lines(ctx context.Context, name string) ([]line, error) {
	found := map[store.Key]line{}
	for _, reader := range slices.Concat(d.watching, d.naming) {
		entries, err := list[entry](ctx, d.bot.store, store.Query{
			Group: requestsGroup, Index: name + "/" + reader, Descending: name == decidedList, Limit: maxEntries,
		})
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			found[requestKey(e.Run, e.Wait)] = line{e, name == waitingList && slices.Contains(d.naming, reader) && e.Barred != d.identity}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b line) int {
		switch {
		case name == decidedList:
			a, b = b, a
		case a.mayDecide && !b.mayDecide:
			return -1
		case b.mayDecide && !a.mayDecide:
			return 1
		}
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Run, b.Run), cmp.Compare(a.Wait, b.Wait))
	}), nil
}

// section shows a list's heading and some of its lines.
func (d *desk) section(ctx context.Context, verb compose.Verb, lines []line, from, count int) ([]chat.Message, error) {
	heading := compose.Heading{List: verb, From: min(from, len(lines)), To: min(from+count, len(lines)), Total: len(lines)}
	for _, l := range lines {
		if l.mayDecide {
			heading.ToDecide++
		}
	}
	page := []chat.Message{heading.Message()}
	for _, l := range lines[heading.From:heading.To] {
		r, err := d.read(ctx, l.Run, l.Wait)
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		if r.Closed.IsZero() == (verb == compose.ListWaiting) {
			page = append(page, d.surface.Entry(r.shown(l.mayDecide)))
		}
	}
	return page, nil
}

// read returns a request. One that is filed as waiting, but for which its run no
// longer waits, is not found.
func (d *desk) read(ctx context.Context, run string, wait int) (*request, error) {
	r, err := get[request](ctx, d.bot.store, requestKey(run, wait))
	if err != nil || !r.Closed.IsZero() {
		return r, err
	}
	live, err := d.bot.peek(ctx, run)
	if err == nil && live.Run.Wait(wait) == nil {
		err = store.ErrNotFound
	}
	return r, err
}

func (d *desk) open(ctx context.Context, control compose.Control) ([]chat.Message, error) {
	r, err := d.read(ctx, control.Run, control.Wait)
	if errors.Is(err, store.ErrNotFound) {
		return nil, Denial(compose.NotListed)
	} else if err != nil {
		return nil, err
	}
	reads := func(own []string) bool {
		return slices.ContainsFunc(r.readers(), func(reader string) bool { return slices.Contains(own, reader) })
	}
	if !reads(d.naming) && !reads(d.watching) {
		return nil, Denial(compose.NotListed)
	}
	barred := !r.Wait.Approval.AllowSelf && people.Identity(r.Run.Request.User) == d.identity
	return d.surface.Opened(r.shown(reads(d.naming) && !barred), control.Option), nil
}

func (r *request) shown(mayDecide bool) compose.Request {
	return compose.Request{Run: r.Run, Wait: r.Wait, Closed: !r.Closed.IsZero(), Verdict: r.Verdict, MayDecide: mayDecide}
}
