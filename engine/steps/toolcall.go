package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/value"
)

const searchTool = "search"

// ownTools are the tools that need no integration. A delegated agent has no
// conversation to transfer.
func (s shift) ownTools() []engine.Tool {
	var tools []engine.Tool
	if len(s.collections) > 0 {
		tools = append(tools, engine.Tool{
			Name:        searchTool,
			Description: "Search these document collections: " + strings.Join(s.collections, ", ") + ".",
			Parameters: shape{
				{name: "query", holds: "string", required: true, description: "The words to look for"},
				{name: "collection", holds: "string", options: s.collections, description: "Leave it out to search them all"},
				{name: "filters", holds: "object", description: "Optional. Maps a metadata key to a value, a list of values, or bounds {gt, gte, lt, lte}"},
			}.schema(),
		})
	}
	for _, h := range s.handoffs {
		if !h.transfers || !s.delegated {
			tools = append(tools, h.tool)
		}
	}
	return tools
}

// carryOut does the first pending call. One that needs the person's confirmation
// asks for it, and is carried out again once it is confirmed. A call that is wrong
// is answered with what is wrong, so that the model can put it right.
func (s shift) carryOut(confirmed bool) (*value.Object, error) {
	call := s.dialogue.Pending[0]
	if !confirmed {
		s.note(call)
	}
	parsed, _ := value.FromJSON(cmp.Or(strings.TrimSpace(call.Arguments), "{}"))
	arguments, isObject := parsed.(*value.Object)
	granted, confirm := s.granted(call.Target)
	switch h := s.handoffNamed(call.Name); {
	case !isObject:
		return s.answer("Error: the arguments must be one JSON object.")
	case call.Name == searchTool && len(s.collections) > 0:
		return s.search(arguments)
	case h != nil && (!h.transfers || !s.delegated):
		return s.handOff(h, arguments, confirmed)
	case !granted:
		return s.answer("Error: you have no such tool.")
	case confirm && !confirmed:
		return s.confirm(fmt.Sprintf("use the tool %s of %s with:\n%s", call.Target.Tool, call.Target.Integration, value.Text(arguments)))
	default:
		// The tool gets the arguments as they were read here, and perhaps shown.
		call.Arguments = value.Text(arguments)
		s.Do(s.step.name, engine.Task{Tool: &call})
		return nil, nil
	}
}

// note adds a call to the step's record.
func (s shift) note(call engine.ToolCall) {
	input := s.record().Input
	calls, _ := input.At("calls").([]any)
	input.Set("calls", append(slices.Clip(calls), value.NewObject().
		Set("agent", s.dialogue.Agent).Set("tool", head(call.Name, maxRecorded)).Set("arguments", head(call.Arguments, maxRecorded))))
}

// granted reports whether the agent's file lists a tool, and whether any entry that
// covers it asks for confirmation.
func (a *agent) granted(tool engine.Grant) (listed, confirm bool) {
	for _, g := range a.grants {
		if tool.Tool != "" && g.Integration == tool.Integration && (g.Tool == "" || g.Tool == tool.Tool) {
			listed, confirm = true, confirm || g.confirm
		}
	}
	return listed, confirm
}

// confirm asks the person. What they approve must be shown as it is, so a call that
// the output rules would not let them see is not made.
func (s shift) confirm(wish string) (*value.Object, error) {
	if checked(wish, s.shownRules()...) != wish {
		return s.answer("Error: this needs the person's confirmation, but it holds something that may not be shown to them.")
	}
	s.RequestApproval(s.step.name, engine.Approval{Message: s.dialogue.Agent + " would like to " + wish}, 0)
	return nil, nil
}

func (s shift) search(arguments *value.Object) (*value.Object, error) {
	search := engine.Search{Collections: s.collections, Query: value.Text(arguments.At("query"))}
	if chosen := value.Text(arguments.At("collection")); slices.Contains(s.collections, chosen) {
		search.Collections = []string{chosen}
	} else if chosen != "" {
		return s.answer("Error: you may search only " + strings.Join(s.collections, ", ") + ".")
	}
	if strings.TrimSpace(search.Query) == "" {
		return s.answer(`Error: "query" is required.`)
	}
	if filters := arguments.At("filters"); !isEmpty(filters) {
		var err error
		if search.Filters, err = readFilters(filters); err != nil {
			return s.answer("Error: " + err.Error())
		}
	}
	s.Do(s.step.name, engine.Task{Search: &search})
	return nil, nil
}

func (s shift) handOff(h *handoff, arguments *value.Object, confirmed bool) (*value.Object, error) {
	reason, task := head(value.Text(arguments.At("reason")), maxPreface), value.Text(arguments.At("task"))
	switch {
	case !h.transfers && strings.TrimSpace(task) == "":
		return s.answer(`Error: "task" is required.`)
	case h.approval && !confirmed && h.transfers:
		return s.confirm(strings.TrimSpace(fmt.Sprintf("hand this conversation over to %s. %s", h.to.name, optional(reason, s.shownRules()...))))
	case h.approval && !confirmed:
		return s.confirm(fmt.Sprintf("give this task to %s:\n%s", h.to.name, task))
	}
	if failure := s.CountHandoff(); failure != nil {
		return nil, failure
	}
	if h.transfers {
		s.Hold(h.to.name)
		return value.NewObject().Set("text", "").Set(transferredTo, h.to.name).Set("reason", reason), nil
	}
	if failure := s.CountStep(); failure != nil {
		return nil, failure
	}
	return s.engage(h.to.name, task)
}
