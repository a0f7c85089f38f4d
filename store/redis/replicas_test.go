package redis_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/internal/storetest"
	"github.com/bobbin/bobbin/store/redis/redistest"
)

func twoReplicas(t *testing.T, leaseTerm time.Duration) (a, b replica, server *redistest.Server) {
	t.Parallel()
	server = redistest.Start(t)
	return openReplica(t, server.URL, "", leaseTerm), openReplica(t, server.URL, "", leaseTerm), server
}

func TestAnotherReplicaTakesOverAndFencesTheFirst(t *testing.T) {
	a, b, _ := twoReplicas(t, brief)
	stale := a.Hold(thread)
	a.Commit(stale, store.Change{State: storetest.State("step", "1")}, "hello")
	lease, snapshot := b.Take("hello")
	b.Equal("state", snapshot.State, storetest.State("step", "1"))
	a.Lost(stale)
	b.Release(lease, store.Change{Consumed: 1})
}

func TestTakeoverReachesPastManyLiveLeases(t *testing.T) {
	a, b, server := twoReplicas(t, long)
	for i := range 200 {
		a.Hold(store.Conversation{Group: thread.Group, Name: fmt.Sprint(i)})
	}
	a.Hold(thread)
	for _, key := range server.Do("keys", "*:ready").([]any) {
		if pending := server.Do("xpending", key, "workers").([]any); pending[0] != int64(0) {
			server.Do("xclaim", key, "workers", "dead", 0, pending[2], "idle", (2 * long).Milliseconds())
		}
	}
	_, snapshot := b.Take("hello")
	b.Equal("conversation", snapshot.Conversation, thread)
}

func TestAHolderHearsOfMailFromAnotherReplica(t *testing.T) {
	a, b, _ := twoReplicas(t, long)
	lease := a.Hold(thread)
	b.Send(thread, "more")
	a.Arrived(lease)
}

func TestRenewAnnouncesMailWithoutPubSub(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t, "user default on nopass ~* resetchannels +@all")
	a, b := openReplica(t, server.URL, "", long), openReplica(t, server.URL, "", long)
	a.awaitLog("cannot subscribe")
	lease := a.Hold(thread)
	a.Must(lease.Renew(t.Context()))
	b.Send(thread, "more")
	a.Equal("signals before the next Renew", len(lease.Arrived()), 0)
	a.Must(lease.Renew(t.Context()))
	a.Arrived(lease)
}

func TestATimerOutlivesTheReplicaThatSetIt(t *testing.T) {
	a, b, _ := twoReplicas(t, long)
	a.Turn(thread, storetest.Timers("ring", time.Now().Add(3*brief)))
	a.Must(a.Store.Close())
	b.Take("ring")
}

func TestAReplicaHandsBackWhatItDoesNotTake(t *testing.T) {
	for _, closes := range []bool{false, true} {
		t.Run(fmt.Sprint("closes=", closes), func(t *testing.T) {
			a, b, server := twoReplicas(t, long)
			held := a.Hold(store.Conversation{Name: "held"})
			ctx, cancel := context.WithCancel(t.Context())
			taken := a.startTake(ctx, server)
			cancel()
			<-taken
			b.Send(thread, "a")
			a.Eventually("the token is fetched", func() bool { return !strings.Contains(info(server, "commandstats"), "hgetall:calls=1,") })
			if closes {
				a.Must(a.Store.Close())
			} else {
				a.Must(held.Renew(t.Context()))
			}
			b.Take("a")
			b.NothingOffered()
		})
	}
}

func TestUnreliableWorkersOnTwoReplicas(t *testing.T) {
	a, b, _ := twoReplicas(t, brief)
	a.Churn(2, a.Store, b.Store)
}

func TestLittleIsLeftInRedis(t *testing.T) {
	a, _, server := twoReplicas(t, long)
	a.Turn(thread, store.Change{State: storetest.State("a", "1"), Keep: long, Records: []store.Record{
		{Key: store.Key{Group: thread.Group, Index: "runs", Name: "a"}, Value: []byte("1"), TTL: brief},
	}})
	a.Eventually("the expired record has left its index", func() bool { return keysByKind(server)["index"] == 0 })
	a.Equal("keys", keysByKind(server), map[string]int{"state": 1, "seen": 1, "receipt": 1})
	for _, key := range server.Do("keys", "*").([]any) {
		switch name := key.(string); {
		case strings.HasSuffix(name, ":ready"):
			a.Equal("tokens in "+name, server.Do("xlen", key), int64(0))
		case !strings.HasSuffix(name, ":format"):
			a.Equal(name+" expires", server.Do("pttl", key).(int64) > 0, true)
		}
	}

	openReplica(t, server.URL, "", long)
	for _, key := range server.Do("keys", "*:ready").([]any) {
		a.Equal("consumers", server.Do("xinfo", "consumers", key, "workers"), []any{})
	}
}
