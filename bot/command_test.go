package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
)

func (w *world) channel() thread {
	return thread{world: w, place: chat.Place{Platform: "chat", Channel: "C1"}}
}

func (th thread) under(opener *posted) thread {
	th.place.Thread = string(opener.id)
	return th
}

func TestSlashRunOpensAThread(t *testing.T) {
	inWorld(t, echo, func(t *testing.T, w *world) {
		if response := w.command(sam, "run MAIN hello there"); response.Private != "Starting main." {
			t.Errorf("got %+v", response)
		}
		w.crash()
		w.channel().expect("Sam started main: hello there")
		w.channel().under(w.channel().last()).expect("echo hello there")
	}, func(w *world) {
		w.chat.after = func(call string, _ chat.Message) error {
			if call == "post" && len(w.calls("post")) == 1 {
				w.replica.dead.Store(true)
			}
			return nil
		}
	})
}

func TestSlashRunInsideAThreadStaysThere(t *testing.T) {
	inWorld(t, choice, func(t *testing.T, w *world) {
		th, elsewhere := w.newThread("chat", "C1"), w.mention(sam, "go")
		for _, text := range []string{"run main", "stop", "stop"} {
			w.bot.Command(t.Context(), chat.Command{Key: w.key(), Text: text, Origin: chat.Origin{User: sam, Place: th.place}})
			w.pass(time.Millisecond)
		}
		th.expect("Which?", "Stopped")
		elsewhere.expect("Which?")
	})
}

func TestSlashRunWhereTheBotCannotPost(t *testing.T) {
	inWorld(t, echo, func(_ *testing.T, w *world) {
		w.command(sam, "run main")
		w.whispered(sam, "Invite me")
	}, func(w *world) { w.chat.before = failing("post", "", always, chat.ErrRefused) })
}

func pageText(response chat.Response) []string {
	if response.Private != "" {
		return []string{response.Private}
	}
	var texts []string
	for _, message := range response.Page {
		texts = append(texts, visible(message)+fmt.Sprint(labels(message)))
	}
	return texts
}

func TestSlashAnswers(t *testing.T) {
	inWorld(t, echo+"description: Says it back\n", func(t *testing.T, w *world) {
		for _, test := range []struct {
			user       chat.UserID
			text, want string
		}{
			{sam, "", "/bobbin run NAME"},
			{sam, "dance", "/bobbin run NAME"},
			{sam, "List", "Workflows\nmain: Says it back\nremains[]"},
			{ana, "run", "secret"},
			{sam, "run mian", `did you mean "main"?`},
			{sam, "run secret", "may not use"},
			{sam, "stop", "Nothing of yours"},
			{guest, "list", "full members"},
		} {
			expectParts(t, pageText(w.command(test.user, test.text)), test.want)
		}
		w.channel().expect()

		from := chat.Origin{User: sam, Place: w.channel().place}
		for typed, want := range map[string][]string{"": {"main", "remains"}, "MA": {"main", "remains"}, "r": {"remains"}, "sec": nil} {
			if got := w.bot.Complete(t.Context(), from, typed); !slices.Equal(got, want) {
				t.Errorf("%q completes to %q, want %q", typed, got, want)
			}
		}
	}, func(w *world) {
		w.save("remains", echo)
		w.save("secret", echo+"access: {roles: [admin]}\n")
	})
}

func TestSlashStopCancelsTheNewestRun(t *testing.T) {
	inWorld(t, choice, func(t *testing.T, w *world) {
		older, newer, kims := w.mention(sam, "go"), w.mention(sam, "go"), w.mention(kim, "go")
		w.command(sam, "stop")
		newer.expect("Which?", "Stopped")
		older.expect("Which?")
		w.command(sam, "stop")
		older.expect("Which?", "Stopped")
		expectParts(t, pageText(w.command(sam, "stop")), "Nothing of yours")
		kims.expect("Which?")
	})
}

func home(user chat.UserID) chat.Origin {
	return chat.Origin{User: user, Place: chat.Place{Platform: "chat"}, Home: true}
}

func TestWhoSeesWhichRequest(t *testing.T) {
	inWorld(t, gate("approvers: {roles: [oncall]}"), func(t *testing.T, w *world) {
		w.mention(sam, "fly")
		w.mention(kim, "sail")
		w.mention(sam, "run named ski")
		const decide, look = "UTC.[Approve Reject]", "UTC.[]"
		page := func(user chat.UserID) []string { return pageText(w.command(user, "approvals")) }

		expectParts(t, page(kim), "Waiting (1)", "fly", "sail", "Decided")
		expectParts(t, page(kim), "", decide, look, "Nothing in the last 30 days")
		expectParts(t, page(sam), "Waiting (0)", "fly", "ski", "Decided")
		expectParts(t, page(sam), "", look, look, "")
		expectParts(t, page(ana), "Waiting (1)", "ski", "fly", "sail", "Decided")
		expectParts(t, page(ana), "", decide, look, look, "")
		expectParts(t, page("uninvolved"), "Nothing waits for your decision", "Decided")

		w.click(chat.Click{Origin: home(kim), Action: w.action(w.command(kim, "approvals").Page[1], "Approve")})
		expectParts(t, pageText(chat.Response{Page: w.chat.pages[kim]}), "Waiting (0)", "sail", "Decided", "Approved by Kim")
		expectParts(t, page(sam), "Waiting", "ski", "Decided", "Approved by Kim")
		expectParts(t, page("uninvolved"), "Waiting", "Decided")

		w.pass(29 * 24 * time.Hour)
		expectParts(t, page(sam), "Waiting", "Decided", "Expired", "Approved by Kim")
		w.pass(2 * 24 * time.Hour)
		expectParts(t, page(sam), "Waiting", "Decided", "Expired")
	}, func(w *world) {
		w.save("named", gate("approvers: {members: [ana@example.com]}"))
		w.chat.groups["G1"] = []chat.UserID{kim}
		w.chat.profiles["uninvolved"] = chat.Profile{Name: "Uma", Standing: chat.Member}
	})
}

func TestLongRequestMustBeOpenedToBeDecided(t *testing.T) {
	inWorld(t, adminGate, func(t *testing.T, w *world) {
		text := words("w", 500)
		th := w.mention(sam, text)
		entry := w.command(ana, "approvals").Page[1]
		if !slices.Equal(labels(entry), []string{"Open"}) {
			t.Fatalf("the entry has %q", labels(entry))
		}
		open := func(user chat.UserID) chat.Response {
			return w.click(chat.Click{Origin: chat.Origin{User: user, Place: w.channel().place}, Action: w.action(entry, "Open")})
		}
		expectParts(t, pageText(open(kim)), "not yours to see")
		if own := open(sam).Page; !slices.Equal(labels(own[len(own)-1]), []string{"All approvals"}) {
			t.Errorf("the requester has %q", labels(own[len(own)-1]))
		}

		page := open(ana).Page
		var quoted strings.Builder
		for _, message := range page {
			for _, quote := range message.Quotes {
				quoted.WriteString(quote.Text)
			}
		}
		if quoted.String() != "May I "+text+"?Draft of "+text {
			t.Errorf("the page holds %q", quoted.String())
		}
		w.click(chat.Click{Origin: chat.Origin{User: ana, Place: w.channel().place}, Action: w.action(page[len(page)-1], "Approve")})
		w.whispered(ana, "Approved by Ana")
		if !strings.Contains(th.posts()[0].text(), "Approved by Ana") {
			t.Error(th.posts()[0].text())
		}
	})
}

func TestEveryWaitingRequestCanBeReachedOldestFirst(t *testing.T) {
	inWorld(t, adminGate, func(t *testing.T, w *world) {
		var want, got []string
		for i := range 15 {
			w.mention(sam, fmt.Sprint("do ", i))
			want = append(want, fmt.Sprintf("May I do %d?", i))
		}
		for page := w.command(ana, "approvals").Page; ; {
			if len(page) > w.chat.limits.PageItems || !strings.Contains(visible(page[0]), "Waiting (15)") {
				t.Fatalf("a page has %d items under %q", len(page), visible(page[0]))
			}
			for _, message := range page {
				if slices.Contains(labels(message), "Approve") {
					got = append(got, message.Quotes[0].Text)
				}
			}
			if !slices.Contains(labels(page[0]), "More") {
				break
			}
			page = w.click(chat.Click{Origin: home(ana), Action: w.action(page[0], "More")}).Page
		}
		expectParts(t, got, want...)
	})
}

func TestSlashStopPrefersARunThatIsWorking(t *testing.T) {
	inWorld(t, streamed, func(_ *testing.T, w *world) {
		working, waiting := w.mention(sam, "go"), w.mention(sam, "run gated fly")
		w.command(sam, "stop")
		working.expect("Stopped")
		waiting.expect("Waiting for approval")
		w.command(sam, "stop")
		waiting.expect("Withdrawn", "Stopped")
	}, func(w *world) { w.save("gated", adminGate) })
}

func TestSlashRunPastTheTurnLimitIsRefusedAtOnce(t *testing.T) {
	inWorld(t, echo, func(t *testing.T, w *world) {
		for _, want := range []string{"Starting", "Starting", "a great many runs"} {
			expectParts(t, pageText(w.command(sam, "run main hi")), want)
		}
		w.channel().expect("Sam started", "Sam started")
		w.channel().under(w.channel().last()).expect("echo hi")
		w.whispered(sam)
	}, func(w *world) { w.config.TurnLimit = 2 })
}

func TestMentionsInACommandBecomeNames(t *testing.T) {
	inWorld(t, echo, func(t *testing.T, w *world) {
		w.bot.Command(t.Context(), chat.Command{
			Key: w.key(), Text: "run main ask @kim", Mentions: []chat.UserID{kim}, TopLevel: true, Origin: chat.Origin{User: sam, Place: w.channel().place},
		})
		w.pass(time.Millisecond)
		w.channel().expect("ask @Kim")
		w.channel().under(w.channel().last()).expect("echo ask @Kim")
	})
}

func TestRemovedMemberLosesTheApprovalsPageAtOnce(t *testing.T) {
	inWorld(t, adminGate, func(t *testing.T, w *world) {
		expectParts(t, pageText(w.command(ana, "approvals")), "Waiting", "Decided")
		w.chat.change(func() { delete(w.chat.profiles, ana) })
		expectParts(t, pageText(w.command(ana, "approvals")), "full members")
	})
}

func TestRequestLongerThanAPageHasItsButtonsOnTheLast(t *testing.T) {
	inWorld(t, adminGate, func(t *testing.T, w *world) {
		text := words("w", 3000)
		w.mention(sam, text)
		var quoted strings.Builder
		last, pages := w.command(ana, "approvals").Page[1], 0
		for label := "Open"; slices.Contains(labels(last), label); label, pages = "Next", pages+1 {
			page := w.click(chat.Click{Origin: home(ana), Action: w.action(last, label)}).Page
			if len(page) > w.chat.limits.PageItems || slices.Contains(labels(last), "Approve") {
				t.Fatalf("a page of %d items follows %q", len(page), labels(last))
			}
			for _, last = range page {
				for _, quote := range last.Quotes {
					if !slices.Contains(labels(last), "Next") {
						quoted.WriteString(quote.Text)
					}
				}
			}
		}
		if pages < 2 || !slices.Contains(labels(last), "Approve") || quoted.String() != "May I "+text+"?Draft of "+text {
			t.Errorf("%d pages hold %d bytes and end with %q", pages, quoted.Len(), labels(last))
		}
	})
}
