package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/source"
)

var (
	otherEvents = []string{
		"PostToolUseFailure", "Notification", "UserPromptSubmit", "SessionStart", "SessionEnd", "Stop", "SubagentStart",
		"SubagentStop", "PreCompact", "PermissionRequest", "Setup", "TeammateIdle", "TaskCompleted", "Elicitation",
		"ElicitationResult", "ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded",
	}
	events = slices.Concat([]string{"PreToolUse", "PostToolUse"}, otherEvents)

	toolNames = regexp.MustCompile(`^[\w|-]+$`)
)

func loadHooks(node source.Node) (before, after []Hook) {
	fields := node.LenientFields(events...)
	ignore(fields, "only PreToolUse and PostToolUse hooks run", otherEvents...)
	for _, item := range fields.Get("PreToolUse").List() {
		before = append(before, loadHook(item))
	}
	for _, item := range fields.Get("PostToolUse").List() {
		after = append(after, loadHook(item))
	}
	return before, after
}

// loadHook accepts a timeout and makes no use of it, since a fixed response takes no time.
func loadHook(node source.Node) Hook {
	fields := node.Called("a hook").LenientFields("matcher", "response", "timeout")
	response := fields.Require("response").LenientFields(
		"hookSpecificOutput", "systemMessage", "continue", "stopReason", "decision", "reason", "suppressOutput")
	specific := response.Get("hookSpecificOutput").LenientFields(
		"hookEventName", "permissionDecision", "permissionDecisionReason", "updatedInput", "additionalContext", "updatedMCPToolOutput")
	permission := specific.Get("permissionDecision")
	verdict := permission.OneOf("permission decision", "allow", "deny", "ask")
	if verdict == "ask" {
		permission.Warnf(`"ask" denies the call, since nobody is asked about a single one; put an approval node before this one`)
	}
	blocks := response.Get("decision").OneOf("decision", "approve", "block") == "block"
	hook := Hook{
		Matcher: loadMatcher(fields.Get("matcher")),
		Deny:    blocks || verdict == "deny" || verdict == "ask",
		Stop:    !response.Get("continue").Bool(true),
		Reason:  cmp.Or(specific.Get("permissionDecisionReason").Text(), response.Get("reason").Text(), response.Get("stopReason").Text()),
		Context: strings.TrimSpace(specific.Get("additionalContext").Text() + "\n" + response.Get("systemMessage").Text()),
	}
	if input := specific.Get("updatedInput"); input.Present() {
		hook.Input = &engine.Object{}
		for _, entry := range input.Entries() {
			hook.Input.Set(entry.Name(), entry.Value())
		}
	}
	if output := specific.Get("updatedMCPToolOutput"); output.Present() {
		hook.Output = new(textOrJSON(output))
	}
	return hook
}

// loadMatcher reads names between bars, which match exactly, or else a regular expression.
func loadMatcher(node source.Node) *regexp.Regexp {
	pattern := node.Text()
	if pattern == "" || pattern == "*" {
		return nil
	}
	if toolNames.MatchString(pattern) {
		pattern = "^(?:" + pattern + ")$"
	}
	matcher, err := regexp.Compile(pattern)
	if err != nil {
		node.Errorf(`"matcher" must be tools' names, as in Write|Edit, or a regular expression without lookaround or backreferences`)
	}
	return matcher
}
