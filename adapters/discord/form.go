package discord

import (
	"strconv"

	"github.com/bwmarrin/discordgo"

	"github.com/bobbin/bobbin/bot/chat"
)

const (
	maxFormFields  = 5
	maxFieldLength = 4000
	maxCaption     = 45
	maxDescription = 100

	// labelComponent has replaced the row around a text input. discordgo lacks it.
	labelComponent discordgo.ComponentType = 18
)

type modal struct {
	CustomID   string  `json:"custom_id"`
	Title      string  `json:"title"`
	Components []label `json:"components"`
}

type label struct {
	Type        discordgo.ComponentType `json:"type"`
	Label       string                  `json:"label"`
	Description string                  `json:"description,omitempty"`
	Component   textInput               `json:"component"`
}

// textInput has no label of its own, which discordgo's type would always send.
type textInput struct {
	Type     discordgo.ComponentType  `json:"type"`
	CustomID string                   `json:"custom_id"`
	Style    discordgo.TextInputStyle `json:"style"`
	Value    string                   `json:"value,omitempty"`
	Required bool                     `json:"required"`
}

// drawForm shows the start of the prompt above the first field. Discord words the
// button that submits.
func drawForm(form *chat.Form) modal {
	m := modal{CustomID: string(form.Action), Title: oneLine(form.Title, maxCaption)}
	prompt := oneLine(form.Prompt, maxDescription)
	for position, field := range form.Fields {
		m.Components = append(m.Components, label{
			Type: labelComponent, Label: oneLine(field.Label, maxCaption), Description: prompt,
			Component: textInput{
				Type: discordgo.TextInputComponent, CustomID: strconv.Itoa(position), Style: discordgo.TextInputParagraph,
				Value: field.Value, Required: !field.Optional,
			},
		})
		prompt = ""
	}
	return m
}

// submitted is a part of a submitted form: a text input, or a row or label around one.
type submitted struct {
	CustomID string      `json:"custom_id"`
	Value    string      `json:"value"`
	InRow    []submitted `json:"components"`
	InLabel  *submitted  `json:"component"`
}

// readFields returns the text of each field, in the order of the form.
func readFields(parts []submitted) (fields []string) {
	for _, part := range parts {
		inputs := part.InRow
		if part.InLabel != nil {
			inputs = []submitted{*part.InLabel}
		}
		for _, input := range inputs {
			position, err := strconv.Atoi(input.CustomID)
			if err != nil || position < 0 || position >= maxFormFields {
				continue
			}
			for len(fields) <= position {
				fields = append(fields, "")
			}
			fields[position] = input.Value
		}
	}
	return fields
}
