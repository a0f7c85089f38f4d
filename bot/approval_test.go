package bot_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/bot/people"
	"github.com/bobbin/bobbin/engine"
)

func TestApproverEditsAndApproves(t *testing.T) {
	inWorld(t, adminGate, func(t *testing.T, w *world) {
		th := w.mention(sam, "fly")
		th.expect("Waiting for approval from Ana or Bob.")
		request, bobs := w.inbox(ana).last(), w.inbox(bob).last()
		for _, part := range []string{"May I fly?", "Draft of fly", "Sam (sam@example.com)", "Expires 4 Jan 2000 at 00:00 UTC"} {
			w.inbox(ana).expect(part)
		}
		if link := request.message().Link; link == nil || !strings.HasSuffix(link.URL, th.place.Thread) {
			t.Errorf("the link is %v", link)
		}

		w.submit(ana, request, "Edit", "Better draft", "tone")
		th.expect("Approved by Ana, with edits, on 1 Jan 2000",
			`"approver": "ana@example.com", "branch": "approved", "decided_at": "2000-01-01T00:00:00Z", "edited": true, "reason": "tone", "text": "Better draft"`)
		for _, approver := range []chat.UserID{ana, bob} {
			if w.inbox(approver).expect("Approved by Ana, with edits"); labels(w.inbox(approver).last().message()) != nil {
				t.Errorf("%s's copy still has buttons", approver)
			}
		}

		w.press(bob, bobs, "Approve")
		w.whispered(bob, "already closed. Approved by Ana")
		if response := w.press(bob, bobs, "Reject"); !strings.Contains(response.Private, "Approved by Ana") {
			t.Errorf("a late Reject got %+v", response)
		}
	})
}

func TestRejectTakesAReason(t *testing.T) {
	inWorld(t, adminGate, func(_ *testing.T, w *world) {
		th := w.mention(sam, "fly")
		w.submit(bob, w.inbox(bob).last(), "Reject", " too dear ")
		th.expect("Rejected by Bob", `"edited": false, "reason": "too dear", "text": "Draft of fly"`)
		w.inbox(ana).expect("Reason: too dear")
	})
}

func TestWhoMayDecide(t *testing.T) {
	tests := []struct {
		name, fields       string
		requester, decider chat.UserID
		meanwhile          func(p *memoryPlatform)
		// refusal is empty if the decision counts.
		refusal string
	}{
		{name: "someone else", decider: kim, refusal: "not one of the approvers"},
		{name: "the requester", requester: bob, decider: bob, refusal: "your own request"},
		{name: "the requester with allow_self", fields: ", allow_self: true", requester: bob, decider: bob},
		{name: "allow_self names nobody", fields: ", allow_self: true", decider: sam, refusal: "not one of the approvers"},
		{name: "an outsider with an approver's address", decider: outsider, refusal: "not one of the approvers"},
		{name: "joined the group since", decider: kim, meanwhile: func(p *memoryPlatform) { p.groups["G1"] = []chat.UserID{kim} }},
		{name: "left the group since", decider: bob, refusal: "not one of the approvers", meanwhile: func(p *memoryPlatform) { p.groups["G1"] = nil }},
		{name: "became a guest since", decider: ana, refusal: "not one of the approvers", meanwhile: func(p *memoryPlatform) {
			p.profiles[ana] = chat.Profile{Email: "ana@example.com", Standing: chat.Guest}
		}},
		{name: "a lookup that fails", decider: ana, refusal: "could not check", meanwhile: func(p *memoryPlatform) {
			p.before = failing("profile", "", always, errDead)
		}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			inWorld(t, gate("approvers: {roles: [oncall], members: [ana@example.com]}"+test.fields), func(_ *testing.T, w *world) {
				th := w.mention(cmp.Or(test.requester, sam), "fly")
				if test.meanwhile != nil {
					w.chat.change(func() { test.meanwhile(w.chat) })
				}
				w.press(test.decider, w.inbox(ana).last(), "Approve")
				w.pass(10 * time.Second)
				if test.refusal == "" {
					th.expect("Approved by", "outcome")
					return
				}
				w.whispered(test.decider, test.refusal)
				th.expect("Waiting for approval")
			}, func(w *world) { w.chat.groups["G1"] = []chat.UserID{bob} })
		})
	}
}

// down fails every call to the platform for a while.
func (w *world) down(span time.Duration) {
	until := time.Now().Add(span)
	w.chat.change(func() {
		w.chat.before = func(string, chat.Message) error {
			if time.Now().Before(until) {
				return errDead
			}
			return nil
		}
	})
}

func TestAnOutageOfThePlatformLosesNothingInSilence(t *testing.T) {
	inWorld(t, adminGate, func(_ *testing.T, w *world) {
		first := w.mention(sam, "fly")
		w.down(time.Minute)
		w.press(ana, w.inbox(ana).last(), "Approve")
		w.pass(2 * time.Minute)
		w.whispered(ana, "could not check")
		first.expect("Waiting for approval")

		w.down(5 * time.Second)
		w.press(ana, w.inbox(ana).last(), "Approve")
		second := w.mention(kim, "sail")
		w.pass(time.Minute)
		first.expect("Approved by Ana", "outcome")
		second.expect("Waiting for approval")
	})
}

func TestFormsAreAuthorisedTwice(t *testing.T) {
	inWorld(t, adminGate, func(t *testing.T, w *world) {
		th := w.mention(sam, "fly")
		request := w.inbox(ana).last()
		if response := w.press(kim, request, "Edit"); response.Form != nil || response.Private == "" {
			t.Errorf("Kim got %+v", response)
		}
		form := w.press(ana, request, "Edit").Form
		w.click(chat.Click{Origin: request.origin(kim), Action: form.Action, Fields: []string{"mine", ""}})
		w.whispered(kim, "not one of the approvers")
		th.expect("Waiting for approval")
	})
}

func TestRequesterGetsNoRequest(t *testing.T) {
	inWorld(t, adminGate, func(_ *testing.T, w *world) {
		w.mention(ana, "fly").expect("Waiting for approval from Bob.")
		w.inbox(ana).expect()
	})
}

func TestReminderAndExpiry(t *testing.T) {
	inWorld(t, gate("approvers: {roles: [oncall]}, expires_in: 2h"), func(_ *testing.T, w *world) {
		th := w.mention(sam, "fly")
		request := w.inbox(ana).last()
		w.chat.change(func() { w.chat.groups["G1"] = []chat.UserID{ana, kim} })
		w.pass(59 * time.Minute)
		w.inbox(ana).expect("May I fly?")
		w.pass(2 * time.Minute)
		w.inbox(ana).expect("Approval needed", "Reminder")
		w.inbox(bob).expect("Approval needed")
		w.inbox(kim).expect("Approval needed")

		w.crash()
		w.pass(time.Hour)
		th.expect("Expired", `"approver": "", "branch": "timed_out"`)
		w.inbox(ana).expect("Expired 1 Jan 2000 at 02:00 UTC", "Expired")
		w.press(ana, request, "Approve")
		w.whispered(ana, "Expired")
	}, func(w *world) { w.chat.groups["G1"] = []chat.UserID{ana, bob} })
}

func TestNoReminderAfterADecision(t *testing.T) {
	inWorld(t, adminGate, func(_ *testing.T, w *world) {
		th := w.mention(sam, "fly")
		w.press(ana, w.inbox(ana).last(), "Approve")
		w.pass(4 * 24 * time.Hour)
		w.inbox(bob).expect("Approved by Ana")
		th.expect("Approved by Ana", "outcome")
	})
}

func TestThreadSaysWhoCouldNotBeReached(t *testing.T) {
	closed := func(w *world) {
		w.chat.profiles["closed"] = chat.Profile{Name: "Cleo", Email: "cleo@example.com", Standing: chat.Member}
	}
	for members, want := range map[string]string{
		"ana@example.com, cleo@example.com, gone@example.com": "from Ana. I could not reach gone@example.com and Cleo.",
		"cleo@example.com":  "nobody could be reached",
		"guest@example.com": "nobody could be reached",
		"sam@example.com":   "nobody could be reached",
	} {
		inWorld(t, gate("approvers: {members: ["+members+"]}"), func(_ *testing.T, w *world) { w.mention(sam, "fly").expect(want) }, closed)
	}
}

func TestApproversAreLookedForAgainAfterAnOutage(t *testing.T) {
	inWorld(t, adminGate, func(_ *testing.T, w *world) {
		w.chat.change(func() { w.chat.before = failing("email", "bob", always, errDead) })
		th := w.mention(sam, "fly")
		w.pass(5 * time.Minute)
		th.expect("from Ana. I could not reach bob@example.com")
		w.chat.change(func() { w.chat.before = nil })
		w.pass(10 * time.Minute)
		th.expect("from Ana or Bob.")
		w.inbox(ana).expect("Approval needed")
		w.inbox(bob).expect("Approval needed")
	})
}

func TestApprovalAcrossPlatforms(t *testing.T) {
	linked := func(w *world) {
		w.other.profiles["77"] = chat.Profile{Name: "Dee", Standing: chat.Member, Groups: []string{}}
		w.other.profiles["88"] = chat.Profile{Name: "Ana there", Standing: chat.Member, Groups: []string{"R1"}}
		w.other.profiles["closed"] = chat.Profile{Name: "Bob there", Standing: chat.Member, Groups: []string{}}
		w.config.People.Entries = []people.Entry{
			{Email: "dee@example.com", Accounts: map[string]chat.UserID{"other": "77"}},
			{Email: "ana@example.com", Accounts: map[string]chat.UserID{"other": "88"}},
			{Email: "bob@example.com", Accounts: map[string]chat.UserID{"other": "closed"}},
		}
		w.config.People.Groups["ops"] = []people.Group{{Platform: "other", ID: "R1"}}
		w.other.groups["R1"] = []chat.UserID{"88"}
	}
	there := func(w *world, user string) thread {
		return thread{world: w, place: chat.Place{Platform: "other", Channel: "D" + user}}
	}
	t.Run("known only there", func(t *testing.T) {
		inWorld(t, gate("approvers: {members: [dee@example.com]}"), func(_ *testing.T, w *world) {
			th := w.mention(sam, "fly")
			w.press("77", there(w, "77").last(), "Approve")
			th.expect("Approved by Dee", `"approver": "dee@example.com"`)
			there(w, "77").expect("Approved by Dee")
		}, linked)
	})
	t.Run("closed there, so reached here", func(t *testing.T) {
		inWorld(t, gate("approvers: {members: [bob@example.com]}"), func(_ *testing.T, w *world) {
			th := w.newThread("other", "C9")
			th.say("77", "fly", mentioned)
			th.expect("Waiting for approval from Bob.")
			w.press(bob, w.inbox(bob).last(), "Approve")
			th.expect("Approved by Bob", "outcome")
		}, linked)
	})
	t.Run("a role there counts here", func(t *testing.T) {
		inWorld(t, gate("approvers: {roles: [ops]}"), func(_ *testing.T, w *world) {
			th := w.mention(sam, "fly")
			there(w, "88").expect()
			w.press(ana, w.inbox(ana).last(), "Approve")
			th.expect("Approved by Ana", "outcome")
		}, linked)
	})
	t.Run("one person on both is the requester on both", func(t *testing.T) {
		inWorld(t, gate("approvers: {members: [ana@example.com, kim@example.com]}"), func(_ *testing.T, w *world) {
			th := w.newThread("other", "C9")
			th.say("88", "fly", mentioned)
			w.press(ana, w.inbox(kim).last(), "Approve")
			w.whispered(ana, "your own request")
		}, linked)
	})
}

func TestAnyViewerDecidesInTheThread(t *testing.T) {
	inWorld(t, gate("approvers: {roles: [viewer]}"), func(_ *testing.T, w *world) {
		th := w.mention(sam, "fly")
		w.press(guest, th.last(), "Approve")
		w.whispered(guest, "not one of the approvers")
		w.press(kim, th.last(), "Approve")
		th.expect("Approved by Kim", "outcome")
	})
}

func TestPersonInTheChatDecidesWithoutApprovers(t *testing.T) {
	inWorld(t, gate(`edit: "Draft"`), func(_ *testing.T, w *world) {
		tapped := w.mention(sam, "fly")
		w.pass(400 * 24 * time.Hour)
		w.press(ana, tapped.last(), "Approve")
		w.whispered(ana, "for the person who started")
		w.submit(sam, tapped.last(), "Edit", "Draft\r\n", "")
		tapped.expect("Approved by Sam on", `"edited": false`)

		typed := w.mention(sam, "fly")
		typed.say(ana, "approve")
		typed.say(sam, "Reject: not today")
		typed.expect("Rejected by Sam", `"reason": "not today"`)
	})
}

func TestFollowUpsWhileAnApprovalWaits(t *testing.T) {
	for mode, told := range map[string]int{"all": 2, "mention": 1} {
		inWorld(t, adminGate+"follow_ups: "+mode+"\n", func(_ *testing.T, w *world) {
			th := w.mention(sam, "fly")
			th.say(sam, "any news?")
			th.say(sam, "approve")
			th.say(kim, "a bystander")
			th.expect(slices.Repeat([]string{"Waiting for approval from Ana or Bob."}, 1+told)...)
		})
	}
}

func TestTwoApprovalsWaitAtOnce(t *testing.T) {
	inWorld(t, adminGate, func(_ *testing.T, w *world) {
		th := w.mention(sam, "fly")
		th.say(sam, "sail", mentioned)
		requests := w.inbox(ana).posts()
		w.press(ana, requests[1], "Approve")
		th.expect("Waiting", "Approved", "Draft of sail")
		th.say(sam, "stop")
		th.expect("Withdrawn", "Approved", "Draft of sail", "Stopped")
		w.inbox(bob).expect("Withdrawn", "Approved")
	})
}

func TestLongDraftIsSentAndEditedWhole(t *testing.T) {
	var lines []string
	for i := range 300 {
		lines = append(lines, fmt.Sprintf("  line %d: <a> & *b*", i))
	}
	draft := "Top\n" + strings.Join(lines, "\n")
	inWorld(t, gate(`approvers: {roles: [admin]}, edit: "{{ input.message }}"`), func(t *testing.T, w *world) {
		w.mention(sam, draft)
		var shown strings.Builder
		for _, post := range w.inbox(ana).posts() {
			for _, quote := range post.message().Quotes {
				if quote.Title == "Draft" {
					shown.WriteString(quote.Text)
				}
			}
		}
		if shown.String() != draft {
			t.Fatalf("the approver sees %q", shown.String())
		}

		request := w.inbox(ana).last()
		var fields []string
		for _, field := range w.press(ana, request, "Edit").Form.Fields {
			fields = append(fields, strings.Replace(strings.TrimSpace(field.Value), "line 200:", "changed:", 1))
		}
		w.submit(ana, request, "Edit", fields...)
		if got := w.run().Steps["gate"].Output.At("text"); len(fields) < 3 || got != strings.Replace(draft, "line 200:", "changed:", 1) {
			t.Errorf("%d fields gave %q", len(fields), got)
		}

		w.mention(sam, strings.Repeat(draft, 3))
		if response := w.press(ana, w.inbox(ana).last(), "Edit"); !strings.Contains(response.Private, "too long to edit") || w.run().Status != engine.Waiting {
			t.Errorf("a draft larger than any form got %+v", response)
		}
	})
}

func TestOneFailingRequestHoldsUpNobody(t *testing.T) {
	inWorld(t, adminGate, func(_ *testing.T, w *world) {
		w.chat.change(func() { w.chat.before = failing("post", "Approval needed", 4, errDead) })
		th := w.mention(sam, "fly")
		th.say(kim, "run plain", mentioned)
		th.expect("echo")
		w.pass(10 * time.Second)
		th.expect("echo", "from Bob. I could not reach Ana.")
		w.pass(time.Minute)
		th.expect("echo", "from Ana or Bob.")
		w.inbox(ana).expect("Approval needed")
	}, func(w *world) { w.save("plain", echo) })
}

func TestSlowLookupDoesNotHoldUpStop(t *testing.T) {
	inWorld(t, adminGate, func(_ *testing.T, w *world) {
		th := w.mention(sam, "fly")
		th.say(sam, "run slow", mentioned)
		w.chat.change(func() { w.chat.before = failing("profile", "ana", 1, &chat.BusyError{RetryAfter: time.Minute}) })
		w.press(ana, w.inbox(ana).last(), "Approve")
		th.say(sam, "stop")
		th.expect("Waiting", "Stopped")
		w.whispered(ana, "try again")
	}, func(w *world) { w.save("slow", streamed) })
}

func TestThreadNamesARoleThatCouldNotBeListed(t *testing.T) {
	inWorld(t, gate("approvers: {roles: [oncall], members: [ana@example.com]}"), func(_ *testing.T, w *world) {
		w.mention(sam, "fly").expect("from Ana. I could not reach everyone with the role oncall.")
	}, func(w *world) { w.chat.before = failing("group", "", always, chat.ErrRefused) })
}

func TestRequestForViewersSaysWhoHasIt(t *testing.T) {
	inWorld(t, gate("approvers: {roles: [viewer], members: [nobody@example.com]}"), func(_ *testing.T, w *world) {
		w.mention(sam, "fly").expect("May I fly?", "any member. I could not reach nobody@example.com")
		w.message("fly").expect("from Ana or Bob. I could not reach nobody@example.com")
	})
}
