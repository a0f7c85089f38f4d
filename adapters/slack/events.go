package slack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// callback is the little that is read of an Events API payload. slack-go's own types
// decode every block of a message, and drop the client_msg_id of an app_mention.
type callback struct {
	Type      string `json:"type"`
	Challenge string `json:"challenge"`
	EventID   string `json:"event_id"`
	Event     struct {
		Type        string    `json:"type"`
		Subtype     string    `json:"subtype"`
		User        string    `json:"user"`
		BotID       string    `json:"bot_id"`
		Channel     string    `json:"channel"`
		ChannelType string    `json:"channel_type"`
		TS          string    `json:"ts"`
		ThreadTS    string    `json:"thread_ts"`
		ClientMsgID string    `json:"client_msg_id"`
		Text        string    `json:"text"`
		Tab         string    `json:"tab"`
		Edited      *struct{} `json:"edited"`

		Files []sharedFile `json:"files"`
		// Upload is present, though often false, in a message that has files.
		Upload *bool           `json:"upload"`
		Blocks json.RawMessage `json:"blocks"`
	} `json:"event"`
}

// spokenSubtypes are those of messages in which a person says something new.
var spokenSubtypes = []string{"", "file_share", "thread_broadcast"}

// lacksFiles reports whether an event shows signs of files that it does not list. An
// app_mention can, and is then left to its twin, which the bot would drop as a duplicate.
func (c callback) lacksFiles() bool {
	e := c.Event
	return len(e.Files) == 0 && (e.Subtype == "file_share" || e.Upload != nil || bytes.Contains(e.Blocks, []byte(`"file_id":`)))
}

// readCallback gives the zero callback, which means nothing, for a payload of another shape.
func (p *Platform) readCallback(payload []byte) callback {
	var c callback
	if err := json.Unmarshal(payload, &c); err != nil {
		p.log.Warn("ignoring an event that cannot be read", "error", err)
		return callback{}
	}
	return c
}

// message returns the person's message that a callback reports, if it reports one.
func (p *Platform) message(c callback) (chat.Event, bool) {
	e := c.Event
	mention := e.Type == "app_mention"
	switch {
	case e.Type != "message" && !mention,
		!slices.Contains(spokenSubtypes, e.Subtype),
		mention && (e.Edited != nil || c.lacksFiles()),
		e.BotID != "", e.User == p.self.UserID, e.User == slackbot,
		e.User == "", e.Channel == "", e.TS == "":
		return chat.Event{}, false
	}
	t := decodeTyped(e.Text, p.self.UserID)
	event := chat.Event{
		Place:     chat.Place{Platform: name, Channel: e.Channel, Thread: cmp.Or(e.ThreadTS, e.TS)},
		Keys:      []string{e.TS},
		User:      chat.UserID(e.User),
		Sent:      timeOf(e.TS),
		Text:      t.Text,
		Files:     filesOf(e.Files),
		Mentions:  t.Others,
		Mentioned: mention || t.MentionsBot,
		Aside:     t.Aside,
		Direct:    e.ChannelType == "im" || e.ChannelType == "" && strings.HasPrefix(e.Channel, "D"),
		TopLevel:  e.ThreadTS == "" || e.ThreadTS == e.TS,
	}
	if e.ClientMsgID != "" {
		event.Keys = append(event.Keys, e.ClientMsgID)
	}
	return event, true
}

// timeOf reads a timestamp, which is seconds, a point and six digits.
func timeOf(ts string) time.Time {
	whole, fraction, _ := strings.Cut(ts, ".")
	seconds, _ := strconv.ParseInt(whole, 10, 64)
	micros, _ := strconv.ParseInt(fraction, 10, 64)
	return time.Unix(seconds, micros*int64(time.Microsecond)).UTC()
}

// hear reports whether the bot has taken the message, so that it may be acknowledged.
func (p *Platform) hear(ctx context.Context, handler chat.Handler, event chat.Event) bool {
	p.describeAll(ctx, event.Files)
	err := handler.Hear(ctx, event)
	if err != nil {
		p.log.Warn("a message is left for Slack to send again", "channel", event.Place.Channel, "ts", event.Keys[0], "error", err)
	}
	return err == nil
}
