package engine

import "fmt"

const (
	// maxCallsAtOnce is how many of one message's tool calls are carried out.
	maxCallsAtOnce = 20
	// maxDialogue is the most bytes that one agent gathers in one turn.
	maxDialogue = 2 << 20
)

// Dialogue is an agent's work in one turn. Each model call and each tool call is a
// wait of its own, so that the agent can pause for a person and survive a crash.
type Dialogue struct {
	Agent    string    `json:"agent"`
	Messages []Message `json:"messages,omitempty"`
	// Pending are the calls of the model's last message that have no result yet.
	// The first is the one being carried out.
	Pending []ToolCall `json:"pending,omitempty"`
}

// Take adds a model's message that calls tools.
func (d *Dialogue) Take(completion *Completion) {
	d.Pending = completion.Calls[:min(len(completion.Calls), maxCallsAtOnce)]
	d.Messages = append(d.Messages, Message{Role: RoleAssistant, Text: completion.Text, Calls: d.Pending})
}

// Answer gives the first pending call its result.
func (d *Dialogue) Answer(result string) {
	d.Messages = append(d.Messages, Message{Role: RoleTool, Text: result, Answers: d.Pending[0].ID})
	d.Pending = d.Pending[1:]
}

// Check fails once the dialogue has grown too large to go on.
func (d *Dialogue) Check() error {
	size := 0
	for _, message := range d.Messages {
		size += len(message.Text)
		for _, call := range message.Calls {
			size += len(call.Arguments)
		}
	}
	if size > maxDialogue {
		return fmt.Errorf("its messages and tool results are larger than the limit of %d MB", maxDialogue>>20)
	}
	return nil
}

// CountHandoff counts a transfer or a delegation. It fails when the run is at its
// limit of them.
func (p *Pass) CountHandoff() *Failure {
	if limit := p.workflow.Limits.Handoffs; p.Run.Handoffs >= limit {
		return overLimit("max_handoffs_per_turn", limit)
	}
	p.Run.Handoffs++
	return nil
}

// Hold makes an agent the conversation's holder.
func (p *Pass) Hold(agent string) { p.emit(Hold{Agent: agent}) }
