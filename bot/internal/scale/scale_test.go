//go:build unix

package scale

import (
	"fmt"
	"runtime"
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

// BenchmarkCrowd is a whole conversation, of two turns, among others that wait.
func BenchmarkCrowd(b *testing.B) {
	r, waiting := newRig(b), 0
	for _, crowd := range []int{1000, 100_000} {
		r.leaveWaiting(crowd - waiting)
		waiting = crowd
		b.Run(fmt.Sprint(crowd), func(b *testing.B) {
			before := r.cpu()
			for b.Loop() {
				r.say(r.say("", "hello"), "yes")
			}
			b.ReportMetric(float64((r.cpu()-before).Microseconds())/float64(b.N), "cpu-µs/op")
		})
	}
}

// BenchmarkAge is the 10th and the 1,000th run in a thread, each with its answer.
func BenchmarkAge(b *testing.B) {
	const threads = 100
	r, age := newRig(b), 0
	open := make([]string, threads)
	round := func() {
		for i := range open {
			open[i] = r.say(r.say(open[i], "hello"), "yes")
		}
		age++
	}
	for b.Loop() {
		for _, turn := range []int{10, 1000} {
			for age < turn-3 {
				round()
			}
			before := r.cpu()
			for range 5 {
				round()
			}
			b.ReportMetric(float64((r.cpu()-before).Microseconds())/(5*threads), fmt.Sprintf("cpu-µs/turn-%d", turn))
		}
	}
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
