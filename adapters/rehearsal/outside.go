package rehearsal

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/engine"
)

// outside stands in for all that a run can reach.
type outside struct {
	stubs   []*stub
	witness *witness
	domains []string
	real    work.Services
	// fail ends the test.
	fail func(error)

	mu   sync.Mutex
	used map[*stub]int
	jobs []work.Job
}

var hostTools = []string{engine.ReadTool, engine.GlobTool, engine.GrepTool, engine.WriteTool, engine.EditTool, engine.BashTool}

// perform implements bot.Config.Perform.
func (o *outside) perform(ctx context.Context, job work.Job) (engine.TaskDone, error) {
	done := engine.TaskDone{Wait: job.Wait}
	switch task := job.Task; {
	case task.Setup != nil && o.real.Host != nil:
		job.Task = &engine.Task{Setup: &engine.Setup{}}
		return o.real.Do(ctx, job)
	case task.Save != nil && o.real.Host != nil:
		return o.real.Do(ctx, job)
	case task.Setup != nil:
		done.Workspace = &engine.Workspace{Project: task.Setup.Project, Folder: "/project", Artifacts: "/artifacts", Tools: hostTools}
		return done, nil
	case task.Save != nil, task.Preflight != nil:
		return done, nil
	case task.Search != nil && len(task.Search.Collections) == 0:
		done.Found = &engine.Found{}
		return done, nil
	case task.Mail != nil:
		if refused, err := (work.Services{Mailer: postbox(o.domains)}).Do(ctx, job); err != nil {
			return refused, err
		}
	}
	s := o.take(job)
	var err error
	switch {
	case s == nil && job.Task.Mail != nil:
	case s == nil:
		what, example := describe(job.Task)
		err = fmt.Errorf("%q %s, and has no stub left for that; add under stubs: %s: %s", job.Step, what, engine.BoxName(job.Step), example)
	case s.real:
		return o.real.Do(ctx, job)
	case s.failure != nil:
		done.Failure = new(*s.failure)
	case job.Task.Model != nil:
		if done.Completion, err = s.complete(job); s.call != nil && err == nil {
			o.witness.called(job.Step, s.call.Name)
		}
	default:
		s.fill(&done, job.Task)
	}
	if err != nil {
		o.fail(err)
		// Nothing recovers from this kind, so the run takes no error edge.
		done.Failure = &engine.Failure{Kind: engine.FailLimit, Message: "the test has no answer for it"}
	}
	return done, nil
}

// take records a job, and uses the first of its step's stubs that fits and is not used up.
func (o *outside) take(job work.Job) *stub {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.jobs = append(o.jobs, job)
	for _, name := range []string{job.Step, engine.BoxName(job.Step)} {
		if i := slices.IndexFunc(o.stubs, func(s *stub) bool { return s.step == name && o.used[s] < s.times && s.fits(job.Task) }); i >= 0 {
			o.used[o.stubs[i]]++
			return o.stubs[i]
		}
	}
	return nil
}

func (o *outside) unused() *mismatch {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, s := range o.stubs {
		switch used := o.used[s]; {
		case s.times == unlimited || used == s.times:
		case used == 0:
			return &mismatch{s.node, fmt.Sprintf("this stub for %q was never used", s.step)}
		default:
			return &mismatch{s.node, fmt.Sprintf("this stub for %q was used %d of %d times", s.step, used, s.times)}
		}
	}
	return nil
}

// requests returns what a step has asked for, oldest first.
func (o *outside) requests(step string) (asked []any) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, job := range o.jobs {
		if job.Step == step || engine.BoxName(job.Step) == step {
			asked = append(asked, requestOf(job.Task))
		}
	}
	return asked
}

// describe says what a task does, with a stub that would answer it.
func describe(task *engine.Task) (what, example string) {
	switch {
	case task.Model != nil && task.Model.Decide:
		return "calls a decision model", "{choose: NAME, confidence: 0.9}"
	case task.Model != nil && task.Model.Schema != nil:
		return "calls a model", "{fields: {NAME: VALUE}}, or for a router {choose: BRANCH}"
	case task.Model != nil:
		return "calls a model", "The reply"
	case task.Search != nil:
		return "searches", "{passages: [{title: A title, content: Some text}]}"
	case task.Web != nil && task.Web.Feed:
		return "reads a feed", "{entries: [{title: A title}]}"
	case task.Web != nil:
		return "makes an HTTP request", "{status: 200, body: Some text}"
	case task.Code != nil:
		return "runs code", "{result: VALUE}"
	case task.Ingest != nil, task.Documents != nil:
		return "works on a collection", "{documents: [{id: one, title: A title}]}"
	case task.Shell != nil:
		return "runs a program", "{stdout: Some text, exit: 0}"
	default:
		return "calls a tool", "The result"
	}
}

// postbox is a mail server for some domains, which sends nothing.
type postbox []string

func (p postbox) Domains() []string                     { return p }
func (postbox) Send(context.Context, engine.Mail) error { return nil }
