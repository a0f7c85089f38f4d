package faults

import (
	"testing"
	"time"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/redis"
	"github.com/bobbin/bobbin/store/redis/redistest"
)

// takeover ends every replica while the model writes some essays, and returns how long it
// is until their successors have asked it again for all of them.
func (t *trial) takeover(end func(*replica)) time.Duration {
	stories := make([]*story, 20)
	askedFor := func(times int) bool {
		all := true
		t.world.change(func() {
			for _, s := range stories {
				all = all && t.world.attempts["essay "+s.name] >= times
			}
		})
		return all
	}
	for i := range stories {
		stories[i] = t.newStory()
		stories[i].run("essay", stories[i].name)
	}
	t.eventually(time.Millisecond, func() bool { return askedFor(1) })
	ended := time.Now()
	for i := range t.replicas {
		end(t.replicas[i].Load())
	}
	t.eventually(10*time.Millisecond, func() bool { return askedFor(2) })
	return time.Since(ended)
}

func TestConversationsGoOnSoonAfterTheirReplicaEnds(t *testing.T) {
	t.Parallel()
	onControlledClock(t, 0, intact, func(trial *trial) {
		if took := trial.takeover((*replica).kill); took < store.LeaseTerm/2 || took > 15*time.Second {
			trial.test.Errorf("after a kill they went on in %v", took)
		}
	})
	onControlledClock(t, 0, intact, func(trial *trial) {
		if took := trial.takeover(func(r *replica) { r.stop() }); took > restartBeats*trial.beat+100*time.Millisecond {
			trial.test.Errorf("after SIGTERM they went on in %v", took)
		}
	})
}

func BenchmarkTakeoverOnRedis(b *testing.B) {
	s := onRedis(redis.Options{URL: redistest.Start(b).URL, LeaseTerm: store.LeaseTerm})
	s.beat = 500 * time.Millisecond
	trial := begin(b, s, 0)
	defer trial.stop()
	var longest time.Duration
	for b.Loop() {
		longest = max(longest, trial.takeover((*replica).kill))
	}
	b.ReportMetric(longest.Seconds(), "s/longest")
}
