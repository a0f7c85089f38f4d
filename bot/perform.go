package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/memory"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/engine"
)

// scene is whom a task is for, and where its result will be read.
type scene struct {
	run      string
	workflow string
	user     engine.User
	place    chat.Place
	direct   bool
}

// perform carries out a job, like work.Services.Do. It does the parts that need the store
// or the people itself.
func (b *Bot) perform(ctx context.Context, job work.Job, s scene) (engine.TaskDone, error) {
	done := engine.TaskDone{Wait: job.Wait}
	var err error
	switch task := job.Task; {
	case task.Update != nil:
		err = b.update(ctx, s, receipt{job.Run, job.Wait}, task.Update)
	case task.Lock != nil:
		err = b.lock(ctx, job.Run, task.Lock)
	case task.Vet != nil:
		done.Output, err = b.vet(ctx, task.Vet, s)
	case task.Memory != nil:
		done.Output, err = memory.Keeper{Records: b.ledger}.Do(ctx, *task.Memory, memory.Origin{Workflow: s.workflow, Run: job.Run, Wait: job.Wait})
	case task.Documents != nil && !b.mayRead(ctx, task.Documents.Collection, s):
		done.Output = new(engine.Object).Set("documents", []any{}).Set("count", 0).Set("text", "")
	case task.Search != nil:
		job.Task = b.restrict(ctx, *task.Search, s)
		return b.config.Perform(ctx, job)
	default:
		if done, err = b.config.Perform(ctx, job); done.Response == nil || !task.Web.OnlyNew {
			return done, err
		}
		done.Response.Entries, err = b.unseen(ctx, feedName(s.workflow, task.Web), job.Run, done.Response.Entries)
	}
	if failure, stated := errors.AsType[*engine.Failure](err); stated {
		return engine.TaskDone{Wait: job.Wait, Failure: failure}, nil
	} else if err != nil {
		return engine.TaskDone{}, fmt.Errorf("%w: %w", errStore, err)
	}
	return done, nil
}

// errStore is a repeatable task that the store has failed. That is no failure of its
// step: the conversation's next holder does it again.
var errStore = errors.New("the store failed a task")

func refusal(format string, args ...any) *engine.Failure {
	return &engine.Failure{Kind: engine.FailInvalid, Message: fmt.Sprintf(format, args...)}
}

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
		return nil, refusal("%.100q was picked, who is not among its approvers", email)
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
