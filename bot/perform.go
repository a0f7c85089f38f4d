package bot

import (
	"context"
	"errors"
	"fmt"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/ledger"
	"github.com/bobbin/bobbin/bot/internal/memory"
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
	if !job.Task.Repeatable() && job.Task.Shell == nil && job.Task.HostTool == nil {
		b.onceOnly.Add(1)
		defer b.onceOnly.Add(-1)
	}
	var err error
	switch task := job.Task; {
	case task.Update != nil:
		err = b.variables.Update(ctx, s.workflow, s.user, ledger.Receipt{Run: job.Run, Wait: job.Wait}, task.Update)
	case task.Lock != nil:
		err = b.locks.Take(ctx, job.Run, task.Lock)
	case task.Vet != nil:
		done.Output, err = b.vet(ctx, task.Vet, s)
	case task.Memory != nil:
		done.Output, err = b.memory.Do(ctx, *task.Memory, memory.Origin{Workflow: s.workflow, Run: job.Run, Wait: job.Wait})
	case task.Documents != nil && !b.mayRead(ctx, task.Documents.Collection, s):
		done.Output = new(engine.Object).Set("documents", []any{}).Set("count", 0).Set("text", "")
	case task.Search != nil:
		job.Task = b.restrict(ctx, *task.Search, s)
		return b.config.Perform(ctx, job)
	default:
		if done, err = b.config.Perform(ctx, job); done.Response == nil || !task.Web.OnlyNew {
			return done, err
		}
		done.Response.Entries, err = b.feeds.Unseen(ctx, ledger.FeedName(s.workflow, task.Web), job.Run, done.Response.Entries)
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
