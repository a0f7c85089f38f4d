package terminal_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bobbin/bobbin/adapters/terminal"
	"github.com/bobbin/bobbin/bot/chat"
)

// handler records what reaches the bot, and opens forms as the bot does.
type handler struct {
	chat.Handler
	got, keys []string
	files     []chat.File
	refusal   string
}

func (h *handler) Hear(_ context.Context, event chat.Event) error {
	h.got, h.keys = append(h.got, fmt.Sprintf("%s says %s", event.User, event.Text)), append(h.keys, event.Keys...)
	h.files = append(h.files, event.Files...)
	return nil
}

func (h *handler) Click(_ context.Context, click chat.Click) chat.Response {
	h.keys = append(h.keys, click.Key)
	reason := chat.Field{Optional: true}
	switch {
	case h.refusal != "":
		return chat.Response{Private: h.refusal}
	case strings.HasSuffix(string(click.Action), "/edit"):
		return chat.Response{Form: &chat.Form{Action: click.Action + "ed", Fields: []chat.Field{{}, reason}}}
	case strings.HasSuffix(string(click.Action), "/reject"):
		return chat.Response{Form: &chat.Form{Action: click.Action + "ed", Fields: []chat.Field{reason}}}
	}
	h.got = append(h.got, fmt.Sprintf("%s sends %s %q", click.Origin.User, click.Action, click.Fields))
	return chat.Response{}
}

func (f *fixture) enter(bot *handler, line string) (working bool) {
	f.t.Helper()
	working, err := f.Type(f.t.Context(), bot, line)
	if err != nil {
		f.t.Fatal(err)
	}
	return working
}

func TestLineWhileARequestWaits(t *testing.T) {
	for line, want := range map[string]string{
		"approve":              `operator sends memo/approve []`,
		"  Approve. ":          `operator sends memo/approve []`,
		"edit  A new  text":    `operator sends memo/edited ["A new  text" ""]`,
		"reject":               `operator sends memo/rejected [""]`,
		"REJECT: too dear":     `operator sends memo/rejected ["too dear"]`,
		"approve of this I do": `operator says approve of this I do`,
		"editorial":            `operator says editorial`,
		"/ask me":              `operator says /ask me`,
	} {
		f, bot := newFixture(t, terminal.Options{}), &handler{}
		f.post(thread, request("memo"))
		if working := f.enter(bot, line); !working || !slices.Equal(bot.got, []string{want}) {
			t.Errorf("%q gave %q and working %v, want %q", line, bot.got, working, want)
		}
	}
}

func TestResolvePressesAHandoffsButton(t *testing.T) {
	f, bot := newFixture(t, terminal.Options{}), &handler{}
	f.post(f.direct(terminal.Operator), handoff)
	f.enter(bot, "resolve it for me")
	f.enter(bot, "Resolve")
	if want := []string{"operator says resolve it for me", "operator sends resolve []"}; !slices.Equal(bot.got, want) {
		t.Errorf("got %q, want %q", bot.got, want)
	}
}

func TestLineThatLeavesTheBotNothingToDo(t *testing.T) {
	for _, test := range []struct{ line, refusal, want string }{
		{"edit", "", "Type the text after edit."},
		{"approve", "Not yours.", "Not yours."},
		{"/as Ana@Example.com", "", "You are now ana@example.com."},
		{"/as", "", "You are yourself again, an admin."},
		{"/as Ana <ana@example.com>", "", `"Ana <ana@example.com>" is not an email address.`},
	} {
		f, bot := newFixture(t, terminal.Options{}), &handler{refusal: test.refusal}
		f.post(thread, request("memo"))
		f.out.Reset()
		if f.enter(bot, test.line) || len(bot.got) > 0 {
			t.Errorf("%q made work: %q", test.line, bot.got)
		}
		f.expect(test.want + "\n\n")
	}
}

func TestDecisionGoesToTheRequestThatTheSpeakerMeans(t *testing.T) {
	f, bot := newFixture(t, terminal.Options{}), &handler{}
	f.enter(bot, "approve")
	f.post(f.direct("ben@example.com"), request("older"))
	f.enter(bot, "hello")
	bens := f.post(f.direct("ben@example.com"), request("newer"))
	f.post(f.direct("cy@example.com"), request("cys"))
	f.post(thread, progress)
	f.post(thread, frame("It is"))
	f.enter(bot, "approve")

	f.post(thread, chat.Message{Text: "What should I do?", Purpose: chat.Question})
	f.enter(bot, "edit the docs")
	f.enter(bot, "/as ben@example.com")
	f.enter(bot, "approve")
	f.edit(bens, chat.Message{Notes: []string{"Approved."}})
	f.enter(bot, "reject")

	want := []string{
		`operator says approve`,
		`operator says hello`,
		`operator sends cys/approve []`,
		`operator says edit the docs`,
		`ben@example.com sends newer/approve []`,
		`ben@example.com sends older/rejected [""]`,
	}
	if diff := cmp.Diff(want, bot.got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(bot.keys))); len(distinct) != len(bot.keys) {
		t.Errorf("the keys %q repeat, so the bot would drop a line", bot.keys)
	}
}

func TestEveryoneWithAnAddressIsAMember(t *testing.T) {
	f := newFixture(t, terminal.Options{OperatorName: "sam"})
	for user, want := range map[chat.UserID]chat.Profile{
		terminal.Operator: {Name: "sam", Standing: chat.Member},
		"ana@example.com": {Name: "ana@example.com", Email: "ana@example.com", Standing: chat.Member},
	} {
		if got, err := f.Profile(t.Context(), user); err != nil || !cmp.Equal(got, want) {
			t.Errorf("Profile(%q) = %+v, %v, want %+v", user, got, err, want)
		}
	}
	if _, err := f.Profile(t.Context(), "U0ANA"); !errors.Is(err, chat.ErrNoSuchUser) {
		t.Errorf("Profile of another platform's id = %v, want ErrNoSuchUser", err)
	}
}
