package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/workflows"
)

// MaxFirings is how many runs of one workflow webhooks and the API may start in a minute.
const MaxFirings = 1200

// ErrTooMany is a run past MaxFirings.
var ErrTooMany = fmt.Errorf("the workflow has been started %d times within a minute", MaxFirings)

// Firing starts a run that nobody has asked for in a chat.
type Firing struct {
	Definition *workflows.Definition
	// Trigger is the webhook that was called, or nil for a run from the API.
	Trigger *engine.Trigger
	// Key, if set, is the same for deliveries that are to start one run between them.
	Key     string
	Message string
	Body    *engine.Object
	Options engine.Options
}

// firing is a run on its way to a conversation of its own.
type firing struct {
	// Run has its identity and its request.
	Run *engine.Run `json:"run"`
	// Owner and To are those of its trigger, if it has one.
	Owner string             `json:"owner,omitempty"`
	To    engine.Destination `json:"to,omitzero"`
}

// Fire stores the start of a run, and returns its id. A key that has been used within
// store.DuplicateWindow gives the id of the run that it started then.
func (b *Bot) Fire(ctx context.Context, f Firing) (run string, err error) {
	request := engine.Request{Source: engine.FromAPI, Message: f.Message, Body: f.Body, Options: f.Options}
	if f.Trigger != nil {
		request.Source = engine.FromWebhook
	}
	start := b.newFiring(f.Definition, cmp.Or(f.Trigger, &engine.Trigger{}), request, rand.Text())
	group := request.Source + "/" + f.Definition.Name
	slot := store.Slot{Budget: "firings/" + group, ID: digest(20, cmp.Or(f.Key, start.Run.ID)), Limit: MaxFirings, Hold: time.Minute}
	if wait, err := b.store.Claim(ctx, slot); err != nil {
		return "", err
	} else if wait > 0 {
		return "", ErrTooMany
	}
	if f.Key != "" {
		if start.Run.ID, err = b.firstWith(ctx, store.Key{Group: group, Name: slot.ID}, start.Run.ID); err != nil {
			return "", err
		}
	}
	if err := b.definitions.pin(ctx, f.Definition); err != nil {
		return "", err
	}
	return start.Run.ID, b.deliverFiring(ctx, start)
}

// newFiring makes a firing whose conversation is named by what is unique about it.
func (b *Bot) newFiring(definition *workflows.Definition, trigger *engine.Trigger, request engine.Request, unique string) *firing {
	id := store.Conversation{Group: request.Source + "-" + digest(4, definition.Name), Name: digest(10, definition.Name, unique)}
	request.Options.Project = cmp.Or(request.Options.Project, b.config.DefaultProject)
	return &firing{Owner: trigger.Owner, To: trigger.To, Run: &engine.Run{
		ID: runID(id, b.now().UnixMilli()), Workflow: definition.Name, Version: definition.Version, Request: request,
	}}
}

// firstWith returns the run that a key was first used for, which may be this one.
func (b *Bot) firstWith(ctx context.Context, key store.Key, run string) (string, error) {
	if first, err := b.store.Swap(ctx, nil, store.Record{Key: key, Value: []byte(run), TTL: store.DuplicateWindow}); first || err != nil {
		return run, err
	}
	earlier, err := b.store.Get(ctx, key)
	return string(earlier), err
}

// deliverFiring is safe to repeat. From then on the run can be read.
func (b *Bot) deliverFiring(ctx context.Context, f *firing) error {
	id, _ := parseRunID(f.Run.ID)
	queued := &engine.Run{
		ID: f.Run.ID, Workflow: f.Run.Workflow, Version: f.Run.Version, Status: engine.Running, StartedAt: b.now().UTC(),
		Request: engine.Request{Source: f.Run.Request.Source},
	}
	if _, err := b.store.Swap(ctx, nil, archiveRecord(id, archivedRun{Run: queued})); err != nil {
		return err
	}
	_, err := b.store.Accept(ctx, store.Mail{To: id, Keys: []string{f.Run.ID}, Body: encode(mail{stamp: current, Firing: f})})
	return err
}

// fire starts a conversation's only run.
func (w *worker) fire(f *firing) {
	if w.Unattended {
		return
	}
	w.Unattended, w.Place = true, noPlace
	run := f.Run
	run.Request.ThreadID, run.Request.User = threadID(w.id), engine.User{Platform: engine.FromAPI, Name: "An API key"}
	if f.Owner != "" {
		if err := w.settleFor(f); err != nil {
			w.bot.log.Warn("a triggered run has nowhere to reply", "run", run.ID, "error", err)
			run.Warnings = append(run.Warnings, "its replies could not be delivered")
		}
	}
	w.start(&turn{stamp: current, Run: run}, engine.Start{})
}

// settleFor finds a trigger's owner and the place for its replies. The run goes ahead
// without either.
func (w *worker) settleFor(f *firing) error {
	ctx, cancel := w.lookupContext()
	defer cancel()
	owner, found, err := w.bot.findMember(ctx, f.Owner, f.To.Platform)
	if !found {
		name, _, _ := strings.Cut(f.Owner, "@")
		owner = engine.User{Platform: f.To.Platform, Name: name, Email: f.Owner}
		f.Run.Warnings = append(f.Run.Warnings, fmt.Sprintf("its owner, %s, could not be found", f.Owner))
	}
	f.Run.Request.User = owner
	switch place := w.bot.placeOf(f.To); {
	case f.To.Channel != "" && w.bot.platforms[place.Platform] == nil:
		return errNotConnected(place)
	case f.To.Channel != "":
		w.Place, w.Unopened = place, true
		return nil
	case !found:
		return errors.Join(err, errors.New("it has no channel, and its owner is no member"))
	}
	place, err := w.bot.platforms[owner.Platform].OpenDirect(ctx, chat.UserID(owner.ID))
	if err == nil {
		w.Place, w.Direct = place, true
	}
	return err
}

// placeOf is the top level of a destination's channel. In a rehearsal, the one platform
// stands in for all others.
func (b *Bot) placeOf(to engine.Destination) chat.Place {
	if b.config.Rehearsal {
		to.Platform = b.config.Platforms[0].Name()
	}
	return chat.Place{Platform: to.Platform, Channel: to.Channel}
}

// openThreadAt makes the first post of a triggered run the start of its thread.
func (w *worker) openThreadAt(first card) {
	top := w.Place
	w.Place.Thread, w.Unopened = string(first.ID), false
	for _, p := range w.parcels {
		if p.To == top && !p.Elsewhere {
			p.To = w.Place
			w.save(p)
		}
	}
	for _, t := range w.turns {
		t.Run.Request.ThreadURL, t.changed = w.platform().Link(w.Place), true
	}
}

// unwatched reports whether a run has no audience yet for what the bot says about it.
func (w *worker) unwatched(t *turn) bool {
	return w.Place == noPlace || t.Run.Request.Triggered() && !t.Run.Replied
}
