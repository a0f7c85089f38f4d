package workflows_test

import (
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/workflows"
)

type played struct {
	*engine.Run
	// said holds each message as "label: text".
	said []string
}

// play runs a workflow until it ends, or until respond has no input for a wait.
func play(definition *workflows.Definition, message string, respond func(*engine.Wait) engine.Input) played {
	p := played{Run: &engine.Run{Request: engine.Request{Message: message}}}
	state := engine.State{Run: p.Run, Vars: &engine.Object{}}
	for input := engine.Input(engine.Start{}); input != nil; input = respond(p.Waits[0]) {
		for _, effect := range engine.Advance(definition.Workflow, state, time.Unix(0, 0), input) {
			if say, ok := effect.(engine.Say); ok {
				p.said = append(p.said, p.Label(say.Step)+": "+say.Text)
			}
		}
		if p.Status.Ended() {
			break
		}
	}
	return p
}

func TestStartersPlayToEachOfTheirEnds(t *testing.T) {
	decide := func(decision engine.Decision) func(int) engine.Input {
		return func(wait int) engine.Input { decision.Wait = wait; return decision }
	}
	request := []string{"software", "An editor"}
	for _, c := range []struct {
		starter string
		answers []string
		settle  func(wait int) engine.Input
		want    string
	}{
		{"quiz", []string{"3", "2", "1", "2", "2"}, nil, "Result: You passed with 5 of 5. Well done!"},
		{"quiz", []string{"1", "2", "1", "2", "2"}, nil, "Result: You passed with 4 of 5. Well done!"},
		{"quiz", []string{"1", "1", "1", "2", "2"}, nil, "Result: You got 3 of 5, and 4 is a pass. Say `run quiz` to try again."},
		{"request", request, decide(engine.Decision{Approve: true}), "Approved: Your request was approved:\n\nAn editor"},
		{"request", request, decide(engine.Decision{Approve: true, Draft: new("Vim")}), "Approved: Your request was approved with changes:\n\nVim"},
		{"request", request, decide(engine.Decision{}), "Rejected: Your request was rejected."},
		{"request", request, decide(engine.Decision{Reason: "Too dear"}), "Rejected: Your request was rejected: Too dear"},
		{"request", request, func(wait int) engine.Input { return engine.TimeUp{Wait: wait} },
			"Expired: Nobody decided within three days. Say `run request` to ask again."},
	} {
		definition, err := workflows.Open(workflows.Options{Folder: t.TempDir()}).Get(c.starter)
		if err != nil {
			t.Fatal(err)
		}
		p := play(definition, "", func(wait *engine.Wait) engine.Input {
			if wait.Approval != nil {
				return c.settle(wait.ID)
			}
			answer := engine.Answer{Wait: wait.ID, Text: c.answers[0]}
			c.answers = c.answers[1:]
			return answer
		})
		if said := strings.Join(p.said, "\n"); p.Status != engine.Succeeded || len(p.Warnings) > 0 || !strings.HasSuffix(said, c.want) {
			t.Errorf("the run is %s %s and said\n%s\nwant it to end with\n%s", p.Status, p.Error, said, c.want)
		}
	}
}
