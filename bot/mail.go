package bot

import (
	"encoding/json"
	"fmt"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/engine"
)

// format is the version of everything that the bot stores.
const format = 1

// stamp opens every value that is stored on its own.
type stamp struct {
	Format int `json:"format"`
}

var current = stamp{Format: format}

func (s stamp) version() int { return s.Format }

// encode cannot fail: every stored type is plain data.
func encode[T any](v T) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// decode refuses what a later release has stored, so that it stays untouched.
func decode[T interface{ version() int }](data []byte) (*T, error) {
	var v T
	err := json.Unmarshal(data, &v)
	if v.version() > format {
		return nil, fmt.Errorf("stored in format %d, but this release reads only up to %d", v.version(), format)
	}
	return &v, err
}

// mail is one entry of an inbox. At most one field is set; with none, it only
// wakes the conversation.
type mail struct {
	stamp
	Message *message    `json:"message,omitempty"`
	Click   *chat.Click `json:"click,omitempty"`
	Alarm   *alarm      `json:"alarm,omitempty"`
}

// message is what a person said.
type message struct {
	chat.Event
	// Workflow, if set, is to be started with the text, whatever that says.
	Workflow string         `json:"workflow,omitempty"`
	Body     *engine.Object `json:"body,omitempty"`
}

// alarm is a timer of one wait.
type alarm struct {
	Run     string  `json:"run"`
	Wait    int     `json:"wait"`
	Purpose purpose `json:"purpose"`
}

type purpose string

const (
	// timeUp is the engine's own timer.
	timeUp purpose = "up"
	// summonAgain looks once more for approvers whom a failed lookup may have hidden.
	summonAgain purpose = "summon"
)

func (a alarm) name() string { return fmt.Sprintf("%s/%d/%s", serialOf(a.Run), a.Wait, a.Purpose) }
