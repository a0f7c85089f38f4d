package bot

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strconv"
	"strings"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/store"
)

// The fields of a conversation's state. Those that end in a slash are prefixes.
const (
	headField    = "head"
	varsField    = "vars"
	historyField = "history"
	turnField    = "turn/"
	inputField   = "input/"
	stepField    = "step/"
	taskField    = "task/"
	sourceField  = "source/"
	parcelField  = "out/"
	queuedField  = "queued/"
)

// conversationAt groups a channel's threads, so that a message is known for a
// duplicate whichever thread it is filed under.
func conversationAt(place chat.Place) store.Conversation {
	return store.Conversation{Group: place.Platform + "-" + place.Channel, Name: place.Thread}
}

func threadID(id store.Conversation) string { return id.Group + "-" + id.Name }

// runID is the thread's id and a serial, which is the run's start in milliseconds.
// A button that outlives its conversation therefore never meets a newer run.
func runID(id store.Conversation, serial int64) string {
	return threadID(id) + "-" + strconv.FormatInt(serial, 36)
}

func isRunID(text string) bool { return PlaceOf(text) != chat.Place{} }

func conversationOf(run string) store.Conversation { return conversationAt(PlaceOf(run)) }

// PlaceOf returns the thread of a run that began in a chat. It is empty if the id is none.
func PlaceOf(run string) chat.Place {
	parts := strings.Split(run, "-")
	if len(parts) != 4 {
		return chat.Place{}
	}
	return chat.Place{Platform: parts[0], Channel: parts[1], Thread: parts[2]}
}

// serialOf is the part of a run's id that tells it from the thread's other runs.
func serialOf(run string) string { return run[strings.LastIndex(run, "-")+1:] }

func archiveKey(run string) store.Key {
	id := conversationOf(run)
	return store.Key{Group: id.Group, Name: "run/" + id.Name + "/" + serialOf(run)}
}

// postKey is the mark by which a post is recognised, on any platform.
func postKey(id store.Conversation, born int64, parcel int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d", threadID(id), born, parcel))
	return base32.StdEncoding.EncodeToString(sum[:15])
}
