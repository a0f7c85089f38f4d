package faults

import (
	"flag"
	"runtime"
	"testing"
	"testing/synctest"
	"time"
)

var soakWaves = flag.Int("soak", 6, "how many waves of conversations the soak has")

const waveSize = 40

// footprint is what the process holds.
type footprint struct{ goroutines, heap int }

// wave tells the everyday stories, with calls failing but no replica struck, and then
// forgets all but what the replicas themselves keep.
func (t *trial) wave() footprint {
	t.weather.setStormy(true)
	for i := range waveSize {
		t.tell(everyday[i%len(everyday)])
	}
	t.telling.Wait()
	t.weather.setStormy(false)
	// Slots in the budgets are held for up to a quarter of an hour.
	time.Sleep(16 * time.Minute)
	j := &judge{}
	for _, check := range t.checks {
		check(j)
	}
	report(t.test, *firstSeed, append(t.findings, j.findings...))
	t.world.reset()
	t.events, t.checks, t.findings = nil, nil, nil

	synctest.Wait()
	var memory runtime.MemStats
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return footprint{runtime.NumGoroutine(), int(memory.HeapAlloc)}
}

// It measures the whole process, and so runs alone.
func TestGoroutinesAndMemoryAreFlat(t *testing.T) {
	const warmUp = 2
	// Besides noise, the allowance is for bbolt's own account of the pages in its growing file.
	allowance := 100<<10 + *soakWaves*waveSize*128
	onControlledClock(t, *firstSeed, intact, func(trial *trial) {
		trial.unschedule()
		var first, last footprint
		for wave := range *soakWaves {
			if last = trial.wave(); wave < warmUp {
				first = last
			}
		}
		t.Logf("after %d conversations, %+v has become %+v", *soakWaves*waveSize, first, last)
		if last.goroutines > first.goroutines || last.heap > first.heap+allowance {
			t.Error("the replicas have grown")
		}
	})
}
