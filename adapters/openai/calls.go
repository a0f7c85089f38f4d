package openai

import (
	"cmp"
	"crypto/rand"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/bobbin/bobbin/engine"
)

// maxCalls is the most tool calls in one reply.
const maxCalls = 128

// calls puts a reply's tool calls together from their fragments.
type calls struct {
	list []*partialCall
	// latest maps an index to the last call that was begun under it.
	latest map[int]*partialCall
	// size counts the bytes that are kept.
	size int
}

type partialCall struct {
	id, name  string
	arguments strings.Builder
}

func (c *calls) add(fragment sdk.ToolCall) error {
	index := *cmp.Or(fragment.Index, new(0))
	call := c.latest[index]
	if call == nil || call.endsBefore(fragment) {
		if len(c.list) == maxCalls {
			return engine.Invalid("the model called over %d tools at once", maxCalls)
		}
		if c.latest == nil {
			c.latest = map[int]*partialCall{}
		}
		call = &partialCall{}
		c.list, c.latest[index] = append(c.list, call), call
	}
	c.size -= call.size()
	call.id, call.name = cmp.Or(call.id, fragment.ID), cmp.Or(call.name, fragment.Function.Name)
	call.arguments.WriteString(fragment.Function.Arguments)
	c.size += call.size()
	return nil
}

func (p *partialCall) size() int { return len(p.id) + len(p.name) + p.arguments.Len() }

// endsBefore reports whether a fragment with the call's index begins another call.
// Some servers give every call the same index, or none.
func (p *partialCall) endsBefore(fragment sdk.ToolCall) bool {
	if p.name == "" || fragment.Function.Name == "" {
		return false
	}
	if fragment.ID == "" {
		return fragment.Index == nil || fragment.Function.Name != p.name
	}
	return fragment.ID != p.id || fragment.Function.Name != p.name
}

// whole returns the calls, with a new id for each whose own is missing or taken.
func (c *calls) whole() []engine.ToolCall {
	var whole []engine.ToolCall
	taken := map[string]bool{"": true}
	for _, call := range c.list {
		if taken[call.id] {
			call.id = "call_" + rand.Text()
		}
		taken[call.id] = true
		whole = append(whole, engine.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
	}
	return whole
}
