package bot

import (
	"context"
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
}

func (w *worker) resumeTasks() {
	for _, t := range slices.Clone(w.turns) {
		for _, wait := range slices.Clone(t.Run.Waits) {
			switch {
			case wait.Task == nil:
			case wait.ID == t.Started:
				w.advance(t, engine.TaskDone{Wait: wait.ID, Failure: &engine.Failure{
					Kind:    engine.FailInterrupted,
					Message: "a tool was interrupted, and may or may not have done its work; it was not called again",
				}})
			default:
				w.addTask(t, wait)
			}
		}
	}
}

// markStarting has the next commit record the tasks that will then start and must
// never start twice.
func (w *worker) markStarting() {
	for _, job := range w.tasks {
		if job.cancel == nil && !job.wait.Task.Repeatable() && !w.draining {
			job.turn.Started, job.turn.changed, w.pending.Replicate = job.wait.ID, true, true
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
	asker := reader{user: job.turn.Run.Request.User, place: w.Place, direct: w.Direct}
	w.spawn(func() func() {
		done, err := w.bot.config.Services.Do(ctx, work.Job{Wait: job.wait.ID, Task: w.bot.restrict(ctx, job.wait, asker).Task, OnText: func(piece string) {
			if job.write(piece) {
				w.nudge()
			}
		}})
		return func() {
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				w.bot.log.Warn("a task failed", "run", job.turn.Run.ID, "step", job.wait.Step, "error", err)
			}
			w.advance(job.turn, done)
		}
	})
}

func (w *worker) nudge() {
	select {
	case w.nudges <- struct{}{}:
	default:
	}
}

// endTask stops the work for a wait, if there is any.
func (w *worker) endTask(t *turn, wait *engine.Wait) {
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
