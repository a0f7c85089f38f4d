package bot_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/store"
)

var counting = `vars:
  all: {type: number, default: 0, scope: workflow}
  mine: {type: number, default: 0, scope: user}
` + chain(`{kind: set, values: {all: "{{ vars.all + 1 }}", mine: "{{ vars.mine + 1 }}"}}`, `{kind: reply, text: "all {{ vars.all }}, mine {{ vars.mine }}."}`)

// unreliableLedger takes a while over each swap, and loses the answer to every seventh.
type unreliableLedger struct {
	store.Records
	swaps atomic.Int64
}

func (l *unreliableLedger) Swap(ctx context.Context, old []byte, record store.Record) (bool, error) {
	time.Sleep(10 * time.Millisecond)
	swapped, err := l.Records.Swap(ctx, old, record)
	if swapped && l.swaps.Add(1)%7 == 0 {
		return false, errors.New("timeout")
	}
	return swapped, err
}

func TestNoUpdateOfASharedVariableIsLostOrDoubled(t *testing.T) {
	inWorld(t, counting, func(_ *testing.T, w *world) {
		_, _, stop := w.newReplica()
		defer stop()
		for i := range 80 {
			w.mention([]chat.UserID{sam, kim}[i%2], "go")
		}
		w.pass(10 * time.Minute)
		th := w.mention(sam, "go")
		w.pass(time.Minute)
		expectParts(w.t, []string{th.last().text()}, "all 81, mine 41.")
	}, func(w *world) { w.config.Ledger = &unreliableLedger{Records: w.store} })
}

func TestAPersonsVariableFollowsThemAcrossPlatformsAndOutlivesConversations(t *testing.T) {
	inWorld(t, counting, func(_ *testing.T, w *world) {
		w.other.profiles["123"] = chat.Profile{Name: "Sam", Email: "sam@example.com", Standing: chat.Member}
		w.mention(sam, "go").expect("all 1, mine 1.")
		w.pass(200 * day)
		w.mention(kim, "go").expect("all 2, mine 1.")
		there := w.newThread("other", "C5")
		there.say("123", "go", mentioned, topLevel)
		there.expect("all 3, mine 2.")
	})
}
