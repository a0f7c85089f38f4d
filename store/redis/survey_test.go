package redis_test

import (
	"testing"

	"github.com/bobbin/bobbin/store/redis"
	"github.com/bobbin/bobbin/store/redis/redistest"
)

func TestASurveyCoversEveryMaster(t *testing.T) {
	t.Parallel()
	nodes := redistest.StartCluster(t)
	nodes[2].Do("config", "set", "maxmemory-policy", "volatile-lru")
	masters, err := redis.Survey(t.Context(), redis.Options{URL: nodes[0].URL, Mode: "cluster"})
	if err != nil || len(masters) != len(nodes) {
		t.Fatal(masters, err)
	}
	for _, master := range masters {
		if master.Unfit != nil || (master.Eviction == "volatile-lru") != (master.Address == nodes[2].Addr()) {
			t.Errorf("got %+v", master)
		}
	}
}
