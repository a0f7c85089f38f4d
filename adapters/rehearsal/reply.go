package rehearsal

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

func (s *stub) fits(task *engine.Task) bool {
	switch {
	case s.failure != nil:
		return true
	case task.Model != nil:
		return s.text != nil || s.choice != "" || s.call != nil
	case task.Search != nil:
		return s.found != nil
	case task.Web != nil:
		return s.text != nil || s.response != nil
	case task.Tool != nil, task.HostTool != nil:
		return s.text != nil || s.result != nil
	case task.Code != nil:
		return s.real || s.code != nil
	case task.Shell != nil:
		return s.real || s.text != nil || s.exit != nil
	default:
		return task.Mail == nil && s.shelf != nil
	}
}

// fill gives a task that the stub fits its result, unless it is a model's.
func (s *stub) fill(done *engine.TaskDone, task *engine.Task) {
	text := *cmp.Or(s.text, new(""))
	switch {
	case task.Search != nil:
		done.Found = &engine.Found{Passages: slices.Clone(s.found.Passages)}
	case task.Web != nil:
		done.Response = new(*cmp.Or(s.response, &engine.Response{Status: 200, Text: text}))
		done.Response.Entries = slices.Clone(done.Response.Entries)
	case task.Tool != nil, task.HostTool != nil:
		done.ToolResult = new(*cmp.Or(s.result, &engine.ToolResult{Text: text}))
	case task.Shell != nil:
		done.Exit = new(*cmp.Or(s.exit, &engine.Exit{Stdout: text}))
	default:
		done.Output = &engine.Object{}
		for key, value := range cmp.Or(s.code, s.shelf).All() {
			done.Output.Set(key, value)
		}
	}
}

func (s *stub) complete(job work.Job) (*engine.Completion, error) {
	switch call := job.Task.Model; {
	case s.call != nil:
		return s.callTool(job)
	case s.choice != "" && call.Decide:
		return s.decide(call.Messages[0].Text)
	default:
		return &engine.Completion{Text: *cmp.Or(s.text, &s.choice), Offered: call.Grants}, nil
	}
}

// callTool takes an integration's tool as INTEGRATION.TOOL, and refuses one that was not offered.
func (s *stub) callTool(job work.Job) (*engine.Completion, error) {
	model, call := job.Task.Model, *s.call
	call.ID = fmt.Sprint("call_", job.Wait)
	offered := slices.Clone(model.HostTools)
	for _, tool := range model.Tools {
		offered = append(offered, tool.Name)
	}
	integration, tool, _ := strings.Cut(call.Name, ".")
	for _, grant := range model.Grants {
		if grant.Integration == integration && tool != "" && cmp.Or(grant.Tool, tool) == tool {
			call.Name, call.Target = integration+"_"+tool, engine.Grant{Integration: integration, Tool: tool}
			return &engine.Completion{Calls: []engine.ToolCall{call}, Offered: []engine.Grant{call.Target}}, nil
		}
		offered = append(offered, grant.Integration+"."+cmp.Or(grant.Tool, "TOOL"))
	}
	if !slices.Contains(offered, call.Name) {
		return nil, mismatchAt(s.node, "%s", source.Unknown("tool", call.Name, offered))
	}
	return &engine.Completion{Calls: []engine.ToolCall{call}}, nil
}

var ballotLine = regexp.MustCompile(`(?m)^([A-Z])\. ([^:\n]+)`)

// decide gives the choice its confidence, and the other labels equal shares of the rest.
func (s *stub) decide(ballot string) (*engine.Completion, error) {
	lines, confidence := ballotLine.FindAllStringSubmatch(ballot, -1), cmp.Or(s.confidence, 1)
	choice := cmp.Or(map[string]string{"true": "yes", "false": "no"}[s.choice], s.choice)
	completion, others := &engine.Completion{Odds: map[string]float64{}}, (1-confidence)/float64(max(len(lines)-1, 1))
	var labels []string
	for _, line := range lines {
		letter, label := line[1], line[2]
		labels, completion.Odds[letter] = append(labels, label), others
		if label == choice || label == s.choice {
			completion.Text, completion.Odds[letter] = letter, confidence
		}
	}
	switch {
	case completion.Text == "":
		return nil, mismatchAt(s.node, "%s", source.Unknown("choice", s.choice, labels))
	case confidence <= others:
		return nil, mismatchAt(s.node, "among %d choices, one with a confidence of %v is not the likeliest", len(labels), confidence)
	}
	return completion, nil
}
