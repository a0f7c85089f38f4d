package redis

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"

	goredis "github.com/redis/go-redis/v9"
)

var errReplica = errors.New("the server is a replica, which takes no writes")

// Master is how one server that would hold the store is set up.
type Master struct {
	Address, Version string
	// Unfit says why the store cannot be kept there. It is nil if it can.
	Unfit error
	// Eviction is its maxmemory-policy.
	Eviction   string
	AppendOnly bool
	// Fsync is its appendfsync. It is empty if the server refuses CONFIG.
	Fsync string
}

// Survey describes every master, by address. Unlike Open it writes nothing.
func Survey(ctx context.Context, options Options) ([]Master, error) {
	newClient, err := parseOptions(options)
	if err != nil {
		return nil, err
	}
	driverLog.use(cmp.Or(options.Logger, slog.Default()))
	client := newClient()
	defer client.Close()
	var mu sync.Mutex
	var masters []Master
	err = eachMaster(ctx, client, func(ctx context.Context, server *goredis.Client, wantMode string) error {
		info := server.InfoMap(ctx)
		if err := info.Err(); err != nil {
			return err
		}
		master := Master{
			Address: server.Options().Addr, Version: info.Item("Server", "redis_version"), Unfit: unfit(info, wantMode),
			Eviction: info.Item("Memory", "maxmemory_policy"), AppendOnly: info.Item("Persistence", "aof_enabled") == "1",
			Fsync: server.ConfigGet(ctx, "appendfsync").Val()["appendfsync"],
		}
		if options.Mode == "sentinel" {
			master.Address = "Sentinel's master"
		}
		if info.Item("Replication", "role") == "slave" {
			master.Unfit = errReplica
		}
		mu.Lock()
		defer mu.Unlock()
		masters = append(masters, master)
		return nil
	})
	slices.SortFunc(masters, func(a, b Master) int { return cmp.Compare(a.Address, b.Address) })
	return masters, err
}
