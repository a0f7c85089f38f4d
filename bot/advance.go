package bot

import (
	"errors"
	"slices"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/internal/compose"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/store"
)

// advance gives the engine one input, and turns its effects into changes to the
// conversation, which the next commit stores together.
func (w *worker) advance(t *turn, input engine.Input) {
	var workflow *engine.Workflow
	switch definition, err := w.bot.definitions.pinned(w.ctx, t.Run); {
	case errors.Is(err, store.ErrNotFound):
		input = engine.Abort{Reason: "the version of the workflow that this run began with is no longer stored"}
	case err != nil:
		w.giveUp(err)
		return
	default:
		workflow = definition.Workflow
	}
	state := engine.State{Run: t.Run, Vars: w.vars, Deciders: w.bot.config.Services.Deciders}
	effects := engine.Advance(workflow, state, time.Now(), input)
	if observer := w.bot.config.Observer; observer != nil {
		observer.Advanced(t.Run, effects)
	}

	for _, effect := range effects {
		w.carryOut(t, effect)
	}
	if slices.Contains(effects, engine.Effect(engine.SaveVars{})) {
		w.write(varsField, encode(w.vars))
	}
	w.cutOffStreams(t)
	if t.changed = true; t.Run.Status.Ended() {
		w.finish(t)
	}
}

func (w *worker) carryOut(t *turn, effect engine.Effect) {
	switch effect := effect.(type) {
	case engine.Say:
		w.say(t, effect)
	case engine.Hear:
		user := t.Run.Request.User
		w.remember(t.Run, engine.Message{Role: engine.RoleUser, Text: effect.Text, Speaker: user.Name, SpeakerID: user.ID})
	case engine.Unhear:
		w.forgetStartOf(t.Run)
	case engine.Hold:
		if !t.Superseded {
			w.Holder = effect.Agent
		}
	case engine.Ask:
		w.ask(t, effect)
	case engine.RequestApproval:
		w.requestApproval(t, effect.Wait)
	case engine.DoTask:
		w.addTask(t, effect.Wait)
	case engine.SetTimer:
		w.setAlarm(alarm{Run: t.Run.ID, Wait: effect.Wait.ID, Purpose: timeUp}, effect.Wait.Until)
	case engine.Close:
		w.endTask(t, effect.Wait)
		w.closePause(t, effect)
		if !effect.Wait.Until.IsZero() {
			w.setAlarm(alarm{Run: t.Run.ID, Wait: effect.Wait.ID, Purpose: timeUp}, time.Time{})
		}
	case engine.SaveStep:
		if !t.Run.Status.Ended() {
			w.write(stepFieldOf(t.Run, effect.Step), encode(t.Run.Steps[effect.Step]))
			t.stored = true
		}
	}
}

func (w *worker) say(t *turn, say engine.Say) {
	if say.Step != "" {
		w.remember(t.Run, engine.Message{Role: engine.RoleAssistant, Text: t.Run.Uncited(say.Text)})
	}
	if t.Streams[say.Step] != nil {
		w.completeStream(t, say.Step, say.Text)
	} else {
		w.post(t.Run.ID, chat.Message{Label: t.Run.Label(say.Step), Text: say.Text})
	}
}

// finish moves a run that has ended out of the conversation and into its record.
func (w *worker) finish(t *turn) {
	run := t.Run
	switch run.Status {
	case engine.Failed:
		w.bot.log.Warn("a run failed", "run", run.ID, "workflow", run.Workflow, "error", run.Error)
		w.post(run.ID, compose.Failure(run))
	case engine.Cancelled:
		w.tell(compose.Stopped)
	}
	w.hideProgress(t)
	w.unlistRun(t)
	w.turns = slices.DeleteFunc(w.turns, func(other *turn) bool { return other == t })
	if t.stored {
		w.write(turnField+serialOf(run.ID), nil)
		for step := range run.Steps {
			w.write(stepFieldOf(run, step), nil)
		}
	}
	run.Request.History = nil
	w.archive(run)
	set(&w.justEnded, run.ID, run)
}

// ring applies a timer, unless its wait is over.
func (w *worker) ring(a alarm) {
	t := w.turn(a.Run)
	if t == nil || t.Run.Wait(a.Wait) == nil {
		return
	}
	switch a.Purpose {
	case timeUp:
		w.advance(t, engine.TimeUp{Wait: a.Wait})
	case summonAgain, remind:
		if !t.Run.Wait(a.Wait).Overdue(time.Now()) {
			w.send(&parcel{Op: opSummon, Run: a.Run, Wait: a.Wait, Remind: a.Purpose == remind})
		}
	}
}
