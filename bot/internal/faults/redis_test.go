package faults

import (
	"context"
	"flag"
	"hash/crc32"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/bobbin/bobbin/store"
	"github.com/bobbin/bobbin/store/redis"
	"github.com/bobbin/bobbin/store/redis/redistest"
)

var redisLength = flag.Duration("redis-storm", 2500*time.Millisecond, "how long each storm lasts on Redis, at least")

// deployment starts Redis, and returns what is to happen to it in the middle of a storm.
type deployment func(t *testing.T) (_ redis.Options, upheaval func())

var deployments = map[string]deployment{
	"restart with AOF": func(t *testing.T) (redis.Options, func()) {
		server := redistest.Start(t, "appendonly yes", "appendfsync always")
		return redis.Options{URL: server.URL}, server.Restart
	},
	"flushed scripts": func(t *testing.T) (redis.Options, func()) {
		server := redistest.Start(t)
		return redis.Options{URL: server.URL}, func() {
			for range 10 {
				server.Do("script", "flush")
				time.Sleep(100 * time.Millisecond)
			}
		}
	},
	"full memory": func(t *testing.T) (redis.Options, func()) {
		server := redistest.Start(t)
		return redis.Options{URL: server.URL}, func() {
			server.Do("config", "set", "maxmemory", 1)
			time.Sleep(time.Second)
			server.Do("config", "set", "maxmemory", 0)
		}
	},
	"Sentinel failover": func(t *testing.T) (redis.Options, func()) {
		master := redistest.Start(t)
		standby := redistest.StartReplica(t, master)
		return redis.Options{URL: redistest.StartSentinel(t, master).URL, Mode: "sentinel"}, func() { master.KillInStepWith(standby) }
	},
	"Cluster": func(t *testing.T) (redis.Options, func()) {
		nodes := redistest.StartCluster(t)
		return redis.Options{URL: nodes[0].URL, Mode: "cluster"}, func() {
			for _, node := range nodes {
				node.Do("client", "kill", "type", "normal")
			}
		}
	},
}

func onRedis(options redis.Options) stage {
	options.Logger = slog.New(slog.DiscardHandler)
	return stage{
		connect: func() (store.Store, func(), error) {
			s, err := redis.Open(context.Background(), options)
			return s, func() { s.Close() }, err
		},
		term: options.LeaseTerm, beat: 50 * time.Millisecond, trapBeats: 8, patience: 90 * time.Second,
	}
}

// The deployments mostly wait, so they run at once however few cores there are.
func TestPromisesHoldOnRedis(t *testing.T) {
	t.Parallel()
	var all sync.WaitGroup
	for name, deploy := range deployments {
		all.Go(func() {
			t.Run(name, func(t *testing.T) {
				options, upheaval := deploy(t)
				options.LeaseTerm = 1500 * time.Millisecond
				seed := *firstSeed + uint64(crc32.ChecksumIEEE([]byte(name)))
				trial := begin(t, onRedis(options), seed)
				defer trial.stop()
				over := make(chan struct{})
				go func() {
					defer close(over)
					time.Sleep(*redisLength / 2)
					upheaval()
				}()
				trial.storm(*redisLength, over)
				report(t, *firstSeed, trial.settle())
				t.Logf("%d stories met %v", len(trial.checks), trial.weather.tally())
			})
		})
	}
	all.Wait()
}
