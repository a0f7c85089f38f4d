package engine

import "time"

// Trigger starts runs that nobody has asked for in a chat. It has a Schedule or else is a
// webhook.
type Trigger struct {
	Schedule Schedule
	// SecretVariable names the environment variable that holds a webhook's secret.
	SecretVariable string
	// Owner is the lower-case address of the person in whose name it runs.
	Owner string
	// To is where its replies go. If it is empty, they go to the owner directly.
	To Destination
}

// Schedule is a series of ticks.
type Schedule interface {
	// Next returns the first tick after a time, or zero if there is none.
	Next(after time.Time) time.Time
	// String is the same for two schedules only if their ticks are.
	String() string
}

// Destination is a channel, or the direct messages of the person who started a run.
type Destination struct {
	Platform  string `json:"platform,omitempty"`
	Channel   string `json:"channel,omitempty"`
	Requester bool   `json:"requester,omitempty"`
}
