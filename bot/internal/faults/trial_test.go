package faults

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/workflows"
)

const replicas = 3

// stage is where a trial takes place, and at what pace.
type stage struct {
	// connect gives a replica its connection to the store, whose leases last for term.
	connect func() (_ store.Store, disconnect func(), _ error)
	term    time.Duration
	// beat is the unit of people's and services' time. A story begins at every other one,
	// and a trap is set after so many.
	beat      time.Duration
	trapBeats int
	// patience is how long anything may take.
	patience time.Duration
}

// trial is some replicas, the people who use them, and the weather that they are in.
type trial struct {
	stage
	test    testing.TB
	log     *slog.Logger
	weather *weather
	world   world
	// casting picks the stories, apart from the weather, so that a seed always has the same.
	casting *rand.Rand

	folder  string
	catalog *workflows.Catalog
	version atomic.Int64
	// ahead is how far the bots' clock is ahead, so that a minute ends in the shortest storm.
	ahead         time.Duration
	ticking       atomic.Bool
	began, calmed time.Time

	replicas [replicas]atomic.Pointer[replica]
	stop     func()
	// onlooker reads the store without faults, and works on nothing.
	onlooker *bot.Bot

	counter atomic.Int64
	telling sync.WaitGroup
	mu      sync.Mutex
	// events are all that were acknowledged, and runs counts those asked for, by workflow.
	events   []event
	runs     map[string]int
	checks   []check
	findings []finding
}

// begin starts the replicas in fair weather. The caller stops them.
func begin(test testing.TB, s stage, seed uint64) *trial {
	t := &trial{
		stage: s, test: test, log: slog.New(slog.DiscardHandler), weather: newWeather(seed), casting: rand.New(rand.NewPCG(seed, 1)),
		folder: test.TempDir(), runs: map[string]int{},
	}
	if *logs {
		t.log = slog.New(slog.NewTextHandler(test.Output(), nil))
	}
	t.world.reset()
	t.catalog = workflows.Open(workflows.Options{Folder: t.folder})
	t.edit()
	backend, disconnect, err := t.connect()
	if err != nil {
		test.Fatal(err)
	}
	test.Cleanup(disconnect)
	t.onlooker = bot.New(bot.Config{Store: backend, Catalog: t.catalog})

	t.began = time.Now().Truncate(time.Minute).Add(2*time.Minute - 2*time.Second)
	t.ahead, t.calmed = time.Until(t.began), t.began
	t.start()
	// However slowly the replicas start, the schedule is set before the bots' clock moves on.
	t.eventually(t.beat/10, func() bool {
		state, _ := backend.PeekAll(test.Context(), store.Conversation{Group: "schedules-all", Name: "clock"})
		return len(state) > 0
	})
	t.ticking.Store(true)
	return t
}

func (t *trial) start() {
	ctx, cancel := context.WithCancel(t.test.Context())
	var running sync.WaitGroup
	for i := range t.replicas {
		running.Go(func() { t.supervise(ctx, &t.replicas[i]) })
	}
	t.stop = func() { cancel(); running.Wait() }
}

func (t *trial) now() time.Time {
	if !t.ticking.Load() {
		return t.began
	}
	return time.Now().Add(t.ahead)
}

func (t *trial) key() string { return fmt.Sprint(t.counter.Add(1)) }

func (t *trial) eventually(every time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(t.patience); !holds(); time.Sleep(every) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func (t *trial) note(findings ...finding) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.findings = append(t.findings, findings...)
}

func (t *trial) expectRun(workflow string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.runs[workflow]++
}

// newStory has a thread of its own, in one of enough channels to reach every node of a Cluster.
func (t *trial) newStory() *story {
	name := "story" + t.key()
	return &story{t, name, chat.Place{Platform: platformName, Channel: fmt.Sprint("C", t.casting.IntN(12)), Thread: name}}
}

func (t *trial) tell(p plot) {
	s := t.newStory()
	t.telling.Go(func() {
		check := p(s)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.checks = append(t.checks, check)
	})
}

// redeliver sends so many of the latest events again, as a platform does after a reconnect.
func (t *trial) redeliver(count int) {
	t.mu.Lock()
	events := slices.Clone(t.events[max(len(t.events)-count, 0):])
	t.mu.Unlock()
	s := &story{trial: t, name: "a reconnect"}
	t.telling.Go(func() {
		for _, e := range events {
			s.deliverTo(s.weather.intN(replicas), e)
		}
	})
}

// storm begins stories amid faults, for at least so long and until the channel is closed.
func (t *trial) storm(length time.Duration, until <-chan struct{}) {
	t.weather.setStormy(true)
	var upcoming []int
	for beat := 0; beat < int(length/t.beat) || !closed(until); beat++ {
		if len(upcoming) == 0 {
			upcoming = t.casting.Perm(len(plots))
		}
		if beat%2 == 0 {
			t.tell(plots[upcoming[0]])
			upcoming = upcoming[1:]
		}
		if beat%t.trapBeats == 0 {
			t.weather.arm()
		}
		if beat%5 == 0 && t.weather.brings(fileEdited) {
			t.edit()
		}
		if t.weather.brings(reconnect) {
			t.redeliver(5)
		}
		time.Sleep(t.beat)
	}
	t.weather.setStormy(false)
	t.calmed = t.now()
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return c == nil
	}
}

// settle returns the promises that are broken once all stories are over. They must have
// come true, and must stay so while the last leases are taken over.
func (t *trial) settle() []finding {
	t.telling.Wait()
	t.weather.awaitThaw()
	if t.eventually(5*t.beat, func() bool { return len(t.examine()) == 0 }) {
		time.Sleep(t.term + 1500*time.Millisecond)
	}
	t.note(t.examine()...)
	return t.findings
}
