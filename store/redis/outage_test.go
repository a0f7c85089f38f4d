package redis_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/internal/storetest"
	"github.com/bobbin/bobbin/store/redis/redistest"
)

func TestAFlushedScriptCache(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	r := openReplica(t, server.URL, "", long)
	for range 2 {
		lease := r.Hold(thread)
		server.Do("script", "flush")
		r.Commit(lease, storetest.Timers("ring", time.Now().Add(brief)), "hello")
		r.Equal("mail", r.Collect(lease, 2), []string{"hello", "ring"})
		r.Release(lease, store.Change{})
	}
}

func TestARestartWithAOFLosesNothing(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t, "appendonly yes", "appendfsync always")
	r := openReplica(t, server.URL, "", long)
	lease := r.Hold(thread)
	r.Commit(lease, store.Change{State: storetest.State("step", "1")}, "hello")
	r.Must(lease.Renew(t.Context()))
	mail := storetest.NewMail(store.Conversation{Name: "waiting"}, "a")
	r.Accept(mail, store.Accepted)

	server.Restart()
	r.awaitPing()
	r.Accept(mail, store.Duplicate)
	r.Take("a")
	r.Equal("field", r.Peek(thread, "step"), "1")
	r.Release(lease, store.Change{Consumed: 1})
}

func TestTakeOutlastsAnOutageAndAnEmptyRestart(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	r := openReplica(t, server.URL, "", long)
	stale := r.Hold(thread)
	taken := r.startTake(t.Context(), server)

	server.Kill()
	_, acceptErr := r.Store.Accept(t.Context(), storetest.NewMail(thread, "refused"))
	_, getErr := r.Store.Get(t.Context(), store.Key{})
	for _, err := range []error{acceptErr, getErr, r.Store.Ping(t.Context()), stale.Renew(t.Context())} {
		if err == nil || errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrLeaseLost) {
			t.Fatalf("got %v during an outage", err)
		}
	}
	r.awaitLog("Redis is failing")

	server.Restart()
	r.awaitPing()
	r.Lost(stale)
	r.Send(thread, "a")
	r.Equal("inbox", (<-taken).Inbox, [][]byte{[]byte("a")})
	r.awaitLog("Redis has recovered")
	r.Equal("format keys", len(server.Do("keys", "*:format").([]any)), 16)
}

func TestTakeOutlastsAFlushedDatabase(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	r := openReplica(t, server.URL, "", long)
	taken := r.startTake(t.Context(), server)
	server.Do("flushall")
	r.Send(thread, "a")
	r.Equal("inbox", (<-taken).Inbox, [][]byte{[]byte("a")})
}

func TestAFullRedisRefusesWholeCommits(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	r := openReplica(t, server.URL, "", long)
	lease := r.Hold(thread)
	server.Do("config", "set", "maxmemory", 1)
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	committed := startCommit(ctx, lease)
	r.awaitRefusal(server, "OOM")
	if giveUp(); <-committed == nil {
		t.Fatal("the commit succeeded")
	}
	if err := r.Store.Ping(t.Context()); err == nil || !strings.Contains(err.Error(), "OOM") {
		t.Fatalf("got %v, want an error about memory", err)
	}
	r.Must(lease.HandOver(t.Context()))
	server.Do("config", "set", "maxmemory", 0)
	_, snapshot := r.Take("hello")
	r.Equal("state", snapshot.State, storetest.State())
}

func startCommit(ctx context.Context, lease store.Lease) <-chan error {
	committed := make(chan error, 1)
	go func() {
		_, err := lease.Commit(ctx, store.Change{Consumed: 1, State: storetest.State("a", "1")})
		committed <- err
	}()
	return committed
}

func (r replica) awaitRefusal(server *redistest.Server, code string) {
	r.Helper()
	r.Eventually("Redis answers "+code, func() bool { return strings.Contains(info(server, "errorstats"), "errorstat_"+code) })
}

func TestACommitWaitsOutAnOutage(t *testing.T) {
	t.Parallel()
	for code, setting := range map[string]string{"OOM": "maxmemory", "NOREPLICAS": "min-replicas-to-write"} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			server := redistest.Start(t)
			r := openReplica(t, server.URL+"?max_retries=-1", "", long)
			lease := r.Hold(thread)
			server.Do("config", "set", setting, 1)
			committed := startCommit(t.Context(), lease)
			r.awaitRefusal(server, code)
			server.Do("config", "set", setting, 0)
			r.Must(<-committed)
			r.Release(lease, store.Change{})
			r.Equal("field", r.Peek(thread, "a"), "1")
		})
	}
	t.Run("a broken connection", func(t *testing.T) {
		t.Parallel()
		proxy := startProxy(t, redistest.Start(t))
		r := openReplica(t, proxy.URL+"?max_retries=-1", "", long)
		r.Send(thread, "a", "b")
		lease, _ := r.Take("a", "b")
		happened := proxy.loseReply("marked", func() {})
		r.Commit(lease, store.Change{Consumed: 1, State: storetest.State("marked", "1")}, "b")
		r.Equal("a reply was lost", happened(), true)
	})
}

func TestATokenThatIsDeliveredTwiceHasOneHolder(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	r := openReplica(t, server.URL, "", long)
	first := r.Hold(thread)
	// Redis forgets the read, as in a failover. The new token wakes a read that has blocked.
	for _, ready := range server.Do("keys", "*:ready").([]any) {
		if server.Do("xlen", ready) == int64(1) {
			server.Do("xgroup", "setid", ready, "workers", 0)
			server.Do("xadd", ready, "*", "c", "0::")
		}
	}
	second, _ := r.Take("hello")
	r.Commit(second, store.Change{Consumed: 1})
	_, err := first.Commit(t.Context(), store.Change{Consumed: 1})
	r.Equal("the other lease is lost", errors.Is(err, store.ErrLeaseLost), true)
}

func TestAKeyOfAnotherTypeHoldsUpNoOtherConversation(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"state", "inbox"} {
		server := redistest.Start(t)
		r := openReplica(t, server.URL, "", long)
		r.Turn(thread, store.Change{State: storetest.State("a", "1")})
		r.Send(thread, "spoilt")
		server.Do("set", server.Do("keys", "*:"+kind+":*").([]any)[0], "junk")
		r.Send(store.Conversation{Group: thread.Group, Name: "other"}, "sound")
		r.Take("sound")
		r.awaitLog("a conversation cannot be loaded")
		r.Equal("taken for an outage", strings.Contains(r.log.String(), "Redis is failing"), false)
	}
}

func TestReplicateWaitsOnlyIfThereIsAReplica(t *testing.T) {
	t.Parallel()
	master := redistest.Start(t)
	r := openReplica(t, master.URL, "", long)
	waited := func() bool { return strings.Contains(info(master, "commandstats"), "cmdstat_wait:") }
	r.Turn(thread, store.Change{Replicate: true})
	r.Equal("waited without a replica", waited(), false)
	redistest.StartReplica(t, master)
	r.Turn(thread, store.Change{})
	r.Equal("waited unasked", waited(), false)
	r.Turn(thread, store.Change{Replicate: true})
	r.Equal("waited", waited(), true)
}

func TestASentinelFailover(t *testing.T) {
	t.Parallel()
	master := redistest.Start(t)
	standby := redistest.StartReplica(t, master)
	r := openReplica(t, redistest.StartSentinel(t, master).URL, "sentinel", long)
	lease := r.Hold(thread)
	r.Commit(lease, store.Change{State: storetest.State("step", "1"), Replicate: true}, "hello")
	r.Eventually("the standby has the commit", func() bool { return keysByKind(standby)["state"] == 1 })

	master.Kill()
	r.awaitPing()
	r.Release(lease, store.Change{Consumed: 1})
	r.Send(thread, "again")
	_, snapshot := r.Take("again")
	r.Equal("state", snapshot.State, storetest.State("step", "1"))
}

func TestAPlannedFailoverLosesNoWrite(t *testing.T) {
	t.Parallel()
	master := redistest.Start(t)
	standby := redistest.StartReplica(t, master)
	sentinel := redistest.StartSentinel(t, master)
	r := openReplica(t, sentinel.URL, "sentinel", long)
	r.Eventually("the store listens", func() bool { return strings.Contains(sentinel.Do("client", "list").(string), " sub=3 ") })
	r.Eventually("the standby follows", func() bool { return len(standby.Do("keys", "*:format").([]any)) > 0 })

	sentinel.FailOver()
	sent := 0
	r.Eventually("the standby takes the writes", func() bool {
		sent++
		r.Send(thread, strconv.Itoa(sent))
		return sent > keysByKind(master)["seen"]
	})
	r.Equal("mail that the standby has", keysByKind(standby)["seen"], sent)
}

func TestAClusterSpreadsShardsAndOutlastsANode(t *testing.T) {
	t.Parallel()
	nodes := redistest.StartCluster(t)
	r := openReplica(t, nodes[0].URL, "cluster", long)
	var shards []int
	for _, node := range nodes {
		shards = append(shards, len(node.Do("keys", "*:ready").([]any)))
	}
	r.Equal("shards on each node", shards, []int{5, 6, 5})
	r.Turn(thread, store.Change{})
	for _, node := range nodes {
		if keysByKind(node)["seen"] == 1 {
			node.Restart()
		}
	}
	r.awaitPing()
	r.Turn(thread, store.Change{})
}
