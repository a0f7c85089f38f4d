//go:build unix

package scale

import (
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"
)

// footprint is what each of so many further waiting conversations takes: all keys in Redis,
// those that soon expire included, and the heap.
func (r *rig) footprint(count int) (inRedis, inProcess float64) {
	r.leaveWaiting(500)
	used := func() float64 { return r.info("used_memory") - r.info("mem_clients_normal") }
	redisBefore, heapBefore := used(), liveHeap()
	r.leaveWaiting(count)
	return (used() - redisBefore) / float64(count), (liveHeap() - heapBefore) / float64(count)
}

func TestAWaitingConversationIsSmallAndOnlyInRedis(t *testing.T) {
	const count = 1000
	r := newRig(t)
	inRedis, inProcess := r.footprint(count)
	// Buffers come and go, which over so few conversations can look like some bytes each.
	if goroutines := runtime.NumGoroutine(); inRedis >= 4000 || inProcess > 300 || goroutines > count/5 {
		t.Errorf("each takes %.0f bytes of Redis and %.0f of the heap, and there are %d goroutines", inRedis, inProcess, goroutines)
	}
}

func BenchmarkWaiting(b *testing.B) {
	for b.Loop() {
		inRedis, inProcess := newRig(b).footprint(20_000)
		b.ReportMetric(inRedis, "redis-B/conversation")
		b.ReportMetric(inProcess, "heap-B/conversation")
	}
}

// threads is how many turns, each in a thread of its own, are measured at a time.
const threads = 20

// side is one of two things whose costs are compared.
type side struct {
	name string
	rig  *rig
	// open returns the threads for the next turns. An empty one is new.
	open func() [threads]string
}

// compare lets two sides work by turns, so that a machine's changing speed favours
// neither. It reports the CPU time of a turn on each, and the second's as a share of the first's.
func compare(b *testing.B, first, second side) {
	var spent [2]time.Duration
	for b.Loop() {
		for i, s := range []side{first, second} {
			open := s.open()
			before := s.rig.cpu()
			for _, thread := range open {
				s.rig.converse(thread, 1)
			}
			spent[i] += s.rig.cpu() - before
		}
	}
	each := func(i int) float64 { return float64(spent[i].Microseconds()) / float64(b.N*threads) }
	b.ReportMetric(each(0), "cpu-µs/"+first.name)
	b.ReportMetric(each(1), "cpu-µs/"+second.name)
	b.ReportMetric(each(1)/each(0), "ratio")
}

// converse takes so many turns in a thread, each with its answer, and returns the thread.
func (r *rig) converse(thread string, times int) string {
	for range times {
		thread = r.say(r.say(thread, "hello"), "yes")
	}
	return thread
}

// BenchmarkCrowd is a turn in a new thread, among 1,000 and 100,000 that wait.
func BenchmarkCrowd(b *testing.B) {
	among := func(waiting int) side {
		r := newRig(b)
		r.leaveWaiting(waiting)
		return side{fmt.Sprint("among-", waiting), r, func() (open [threads]string) { return open }}
	}
	compare(b, among(1000), among(100_000))
}

// aged returns new threads that have had so many turns.
func (r *rig) aged(turns int) (open [threads]string) {
	var people sync.WaitGroup
	for i := range open {
		people.Go(func() { open[i] = r.converse("", turns) })
	}
	people.Wait()
	return open
}

// BenchmarkAge is a thread's 10th turn, and those from its 1,000th on.
func BenchmarkAge(b *testing.B) {
	young, old := newRig(b), newRig(b)
	veterans := old.aged(999)
	compare(b,
		side{"10th", young, func() [threads]string { return young.aged(9) }},
		side{"1000th", old, func() [threads]string { return veterans }})
}

// BenchmarkIdle is the share of a core that a replica and its Redis use with nothing to do.
func BenchmarkIdle(b *testing.B) {
	r := newRig(b)
	r.leaveWaiting(1000)
	before, began := r.cpu(), time.Now()
	for b.Loop() {
		time.Sleep(20 * time.Second)
	}
	b.ReportMetric(100*float64(r.cpu()-before)/float64(time.Since(began)), "%core")
}
