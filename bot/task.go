package bot

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/engine"
)

type taskID struct {
	run  string
	wait int
}

// task is the work for one wait. It lives only in memory: the wait is what is
// stored, so a worker that takes over does the work again, if it is Repeatable.
type task struct {
	turn *turn
	wait *engine.Wait
	// cancel is nil until the task has started.
	cancel context.CancelFunc

	mu   sync.Mutex
	text strings.Builder
	// unseen is set while the text holds more than has been shown.
	unseen bool

	frames    int
	nextFrame time.Time
}

// addTask has a task started once its wait is in the store.
func (w *worker) addTask(t *turn, wait *engine.Wait) {
	w.tasks[taskID{t.Run.ID, wait.ID}] = &task{turn: t, wait: wait}
	if request := wait.Task.Web; request != nil && request.OnlyNew {
		t.Feeds = appendNew(t.Feeds, feedName(t.Run.Workflow, request))
	}
}

func (w *worker) resumeTasks() {
	for _, t := range slices.Clone(w.turns) {
		for _, wait := range slices.Clone(t.Run.Waits) {
			switch {
			case wait.Task == nil || t.Run.Wait(wait.ID) == nil:
			case slices.Contains(t.Started, wait.ID):
				w.advance(t, engine.TaskDone{Wait: wait.ID, Failure: interrupted(wait.Task)})
			default:
				w.addTask(t, wait)
			}
		}
	}
}

func interrupted(task *engine.Task) *engine.Failure {
	what := "a tool was interrupted, and may or may not have done its work; it was not called again"
	switch {
	case task.Web != nil:
		what = "the request was interrupted, and may or may not have arrived; it was not sent again"
	case task.Mail != nil:
		what = "the email was interrupted, and may or may not have gone out; it was not sent again"
	case task.Shell != nil:
		what = "it was interrupted, and may have done part of its work; it was not run again"
	}
	return &engine.Failure{Kind: engine.FailInterrupted, Message: what}
}

// markStarting has the next commit record the tasks that will then start and must
// never start twice.
func (w *worker) markStarting() {
	for _, job := range w.tasks {
		if job.cancel == nil && !job.wait.Task.Repeatable() && !w.draining {
			job.turn.Started, job.turn.changed, w.pending.Replicate = appendNew(job.turn.Started, job.wait.ID), true, true
		}
	}
}

// changingTheWorld reports whether a task is under way that could not be taken over.
func (w *worker) changingTheWorld() bool {
	for _, job := range w.tasks {
		if job.cancel != nil && !job.wait.Task.Repeatable() {
			return true
		}
	}
	return false
}

func (w *worker) startTasks() {
	for _, job := range w.tasks {
		if job.cancel == nil {
			w.startTask(job)
		}
	}
}

func (w *worker) startTask(job *task) {
	ctx, cancel := context.WithCancel(w.ctx)
	job.cancel = cancel
	run := job.turn.Run
	order, s := w.jobFor(job), scene{run: run.ID, workflow: run.Workflow, user: run.Request.User, place: w.Place, direct: w.Direct}
	w.spawn(func() func() {
		began := time.Now()
		var done engine.TaskDone
		var err error
		defect := contain(func() { done, err = w.bot.perform(ctx, order, s) })
		if defect != nil || errors.Is(err, errDefect) {
			w.bot.log.Error("carrying out a task", "run", order.Run, "error", errors.Join(defect, err))
			done, err = engine.TaskDone{Wait: order.Wait, Failure: defective(order.Task)}, nil
		}
		if ctx.Err() == nil && !errors.Is(err, errStore) {
			w.bot.performed(s.workflow, order.Task, done, began)
		}
		return func() {
			switch {
			case ctx.Err() != nil:
				return
			case errors.Is(err, errStore):
				w.giveUp(err)
				return
			case err != nil:
				w.bot.log.Warn("a task failed", "run", run.ID, "step", job.wait.Step, "error", err)
			}
			w.advance(job.turn, done)
		}
	})
}

// jobFor gathers what a task needs, since it must not touch its run once it has started.
func (w *worker) jobFor(job *task) work.Job {
	run := job.turn.Run
	order := work.Job{
		Wait: job.wait.ID, Task: job.wait.Task, Run: run.ID, Step: job.wait.Step, Workspace: run.Workspace, IsMember: w.bot.isMember,
		Content: func(ctx context.Context, upload engine.Upload) ([]byte, error) {
			return w.bot.content(ctx, run.ID, upload)
		},
		OnText: func(piece string) {
			if job.write(piece) {
				w.nudge()
			}
		},
	}
	if definition, err := w.bot.definitions.pinned(w.ctx, run); err == nil {
		if flow, equips := definition.Flow.(engine.Equipper); equips {
			order.Equipment = flow.Equip(run, job.wait)
		}
	} else if run.Workspace != nil {
		w.giveUp(err)
	}
	return order
}

func (w *worker) nudge() {
	select {
	case w.nudges <- struct{}{}:
	default:
	}
}

// endTask stops the work for a wait, if there is any.
func (w *worker) endTask(t *turn, wait *engine.Wait) {
	t.Started = slices.DeleteFunc(t.Started, func(id int) bool { return id == wait.ID })
	id := taskID{t.Run.ID, wait.ID}
	job := w.tasks[id]
	if job == nil {
		return
	}
	delete(w.tasks, id)
	if job.cancel != nil {
		job.cancel()
	}
	w.keepStreamed(job)
}

// write adds streamed text, and reports whether the worker has to be told.
func (t *task) write(piece string) (first bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text.WriteString(piece)
	first, t.unseen = !t.unseen, true
	return first
}

func (t *task) hasUnseen() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.unseen
}

// read returns all the text so far, which then counts as seen.
func (t *task) read() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unseen = false
	return t.text.String()
}
