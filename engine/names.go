package engine

import "strings"

// InputCheck is the record of a workflow's input guardrails. No step can have this name.
const InputCheck = "input guardrails"

// EdgeTool is the name of the tool by which an agent takes a transfer or a delegate edge.
// The rest of a name's 64 characters is left for a number, should two be alike.
func EdgeTool(kind, to string) string {
	name := kind + "_to_" + strings.ReplaceAll(to, "/", "_")
	return name[:min(len(name), 60)]
}
