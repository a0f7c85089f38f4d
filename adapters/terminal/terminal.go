// Package terminal is the platform of one conversation in a terminal. It needs no
// account: whoever types may be anyone, and direct messages are shown in line.
package terminal

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

// Name is the platform's name.
const Name = "terminal"

// Operator is the account of the person at the keyboard while they are nobody
// else. Every other account's id is an email address.
const Operator chat.UserID = "operator"

// Options set a terminal up.
type Options struct {
	Out io.Writer
	// Styled is set when Out is a screen, which gets colour and progress lines.
	Styled bool
	// Speaker is who types at first. Empty means the Operator.
	Speaker chat.UserID
	// OperatorName is what to call the Operator.
	OperatorName string
	// Channel is the channel that the conversation claims to be in, if any.
	Channel string
	// Thread, if set, tells the conversation from those of other terminals.
	Thread string
}

// Terminal implements chat.Platform.
type Terminal struct {
	options Options
	keys    atomic.Int64
	// attached has the paths of the files that have been sent, as keys.
	attached sync.Map

	mu      sync.Mutex
	speaker chat.UserID
	screen  screen
	shown   []*shown
	// direct holds the users with a direct chat. A chat's channel is its index.
	direct []chat.UserID
}

// shown is a message on the screen. Its id is its index.
type shown struct {
	id      chat.MessageID
	place   chat.Place
	key     string
	message chat.Message
	// speaker is who was speaking when it was posted.
	speaker chat.UserID
	// after tells apart what was posted after different lines were typed.
	after int64
	// ticked has the lines of a checklist as they were last drawn.
	ticked []string
}

// New returns a terminal that has shown nothing yet.
func New(options Options) *Terminal {
	return &Terminal{options: options, speaker: cmp.Or(options.Speaker, Operator), screen: screen{out: options.Out, styled: options.Styled}}
}

// Name implements chat.Platform.
func (*Terminal) Name() string { return Name }

// Fits implements chat.Layout. A terminal has room for anything.
func (*Terminal) Fits(chat.Message) bool { return true }

// Limits implements chat.Layout.
func (*Terminal) Limits(chat.Place) chat.Limits {
	return chat.Limits{
		FrameGap: 20 * time.Millisecond, RawMarkdown: true, FlatDirect: true,
		PageItems: 100, MenuOptions: 100, FormFields: 2, FieldLength: 1 << 20,
	}
}

// Link implements chat.Layout.
func (*Terminal) Link(chat.Place) string { return "" }

// Post implements chat.Sender.
func (t *Terminal) Post(_ context.Context, to chat.Place, key string, message chat.Message) (chat.MessageID, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &shown{id: chat.MessageID(strconv.Itoa(len(t.shown))), place: to, key: key, message: message, speaker: t.speaker, after: t.keys.Load()}
	t.shown = append(t.shown, s)
	t.screen.post(s, t.envelopeFor(to))
	return s.id, nil
}

func (t *Terminal) envelopeFor(place chat.Place) envelope {
	recipient := t.recipient(place)
	if recipient == "" && place.Thread == "" {
		return envelope{heading: "In the channel " + place.Channel}
	} else if recipient == "" {
		return envelope{}
	}
	e := envelope{heading: "Direct message to " + t.nameOf(recipient)}
	switch recipient {
	case t.speaker:
	case Operator:
		e.become = "/as"
	default:
		e.become = "/as " + string(recipient)
	}
	return e
}

// Find implements chat.Sender.
func (t *Terminal) Find(_ context.Context, in chat.Place, key string) (chat.MessageID, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.shown, func(s *shown) bool { return s.place == in && s.key == key }); i >= 0 {
		return t.shown[i].id, nil
	}
	return "", nil
}

// Edit implements chat.Sender.
func (t *Terminal) Edit(_ context.Context, _ chat.Place, id chat.MessageID, message chat.Message) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.message(id)
	if s == nil {
		return chat.ErrRefused
	}
	before := s.message
	s.message = message
	t.screen.edit(s, before, t.envelopeFor(s.place))
	return nil
}

// Remove implements chat.Sender. What has been printed stays on the screen.
func (t *Terminal) Remove(_ context.Context, _ chat.Place, id chat.MessageID) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.message(id); s != nil {
		*s = shown{}
	}
	return nil
}

func (t *Terminal) message(id chat.MessageID) *shown {
	i, err := strconv.Atoi(string(id))
	if err != nil || i < 0 || i >= len(t.shown) || t.shown[i].key == "" {
		return nil
	}
	return t.shown[i]
}

// OpenDirect implements chat.Sender.
func (t *Terminal) OpenDirect(_ context.Context, user chat.UserID) (chat.Place, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.direct, user) {
		t.direct = append(t.direct, user)
	}
	return chat.Place{Platform: Name, Channel: directPrefix + strconv.Itoa(slices.Index(t.direct, user))}, nil
}

const directPrefix = "@"

// recipient returns whose direct chat a place is, or nothing for the conversation.
func (t *Terminal) recipient(place chat.Place) chat.UserID {
	if index, direct := strings.CutPrefix(place.Channel, directPrefix); direct {
		if i, err := strconv.Atoi(index); err == nil && i < len(t.direct) {
			return t.direct[i]
		}
	}
	return ""
}

// Whisper implements chat.Responder.
func (t *Terminal) Whisper(_ context.Context, _ chat.Origin, text string) error {
	t.Note(text)
	return nil
}

// Show implements chat.Responder. Its messages are printed like any others.
func (t *Terminal) Show(ctx context.Context, to chat.Origin, page []chat.Message) error {
	for _, message := range page {
		if _, err := t.Post(ctx, to.Place, "page", message); err != nil {
			return err
		}
	}
	return nil
}

// Redraw implements chat.Responder. A terminal's clicks have no token.
func (*Terminal) Redraw(context.Context, chat.Origin, chat.Message) error { return chat.ErrRefused }

// Note prints a line that is not part of the conversation.
func (t *Terminal) Note(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.note(text)
}

// Prompt invites the speaker to type.
func (t *Terminal) Prompt() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.speaker == Operator {
		t.screen.prompt("> ")
	} else {
		t.screen.prompt(string(t.speaker) + "> ")
	}
}

// Entered moves past a line that a person has typed, and that their terminal shows already.
func (t *Terminal) Entered() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.prompted = ""
	t.screen.write("\n")
}

// Profile implements chat.Directory. Everyone is a member.
func (t *Terminal) Profile(_ context.Context, user chat.UserID) (chat.Profile, error) {
	profile := chat.Profile{Name: t.nameOf(user), Standing: chat.Member}
	if user == Operator {
		return profile, nil
	}
	if profile.Email = string(user); !strings.Contains(profile.Email, "@") {
		return chat.Profile{}, chat.ErrNoSuchUser
	}
	return profile, nil
}

func (t *Terminal) nameOf(user chat.UserID) string {
	if user == Operator {
		return cmp.Or(t.options.OperatorName, string(Operator))
	}
	return string(user)
}

// UserByEmail implements chat.Directory. Every address has an account.
func (*Terminal) UserByEmail(_ context.Context, email string) (chat.UserID, error) {
	if !strings.Contains(email, "@") {
		return "", chat.ErrNoSuchUser
	}
	return chat.UserID(email), nil
}

// GroupMembers implements chat.Directory. A terminal has no groups.
func (*Terminal) GroupMembers(context.Context, string) ([]chat.UserID, error) {
	return nil, chat.ErrRefused
}

// Seen implements chat.Directory. A terminal's lookups cost nothing.
func (*Terminal) Seen(chat.UserID) (chat.Sighting, bool) { return chat.Sighting{}, false }
