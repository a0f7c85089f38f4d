package redis

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	goredis "github.com/redis/go-redis/v9"
)

const (
	// protocol is RESP2: the store has no use for push messages, and checking for
	// them costs system calls.
	protocol = 2
	// minPoolSize leaves room for a connection in every lane, and for Replicate.
	minPoolSize = 2 * len(shardTags)
	// sharedPool has pipelines use the client's ordinary pool.
	sharedPool = -1
)

// errBadURL stands in for errors that could quote part of a password.
var errBadURL = errors.New("the URL is not valid: write redis://[user:password@]host:port[/db][?option=value], " +
	"and percent-encode special characters in a password")

// parseOptions returns a function that makes clients.
func parseOptions(options Options) (func() goredis.UniversalClient, error) {
	parsed, err := url.Parse(options.URL)
	// An @ after the host is the end of a password that was cut short.
	if err != nil || parsed.Opaque != "" || parsed.Scheme == "" ||
		strings.Contains(parsed.EscapedPath()+parsed.RawQuery+parsed.Fragment, "@") {
		return nil, errBadURL
	}
	var newClient func() goredis.UniversalClient
	switch options.Mode {
	case "", "single":
		newClient, err = singleClients(options.URL)
	case "sentinel":
		if parsed.Query().Get("master_name") == "" {
			return nil, errors.New("in the sentinel mode the URL must name the master, as in redis://host:26379?master_name=mymaster")
		}
		newClient, err = sentinelClients(options.URL)
	case "cluster":
		newClient, err = clusterClients(options.URL)
	default:
		return nil, fmt.Errorf("the mode %q is not single, sentinel or cluster", options.Mode)
	}
	if err != nil && parsed.Query().Has("password") {
		return nil, errBadURL
	}
	return newClient, err
}

func singleClients(address string) (func() goredis.UniversalClient, error) {
	parsed, err := goredis.ParseURL(address)
	return func() goredis.UniversalClient {
		o := *parsed
		o.Protocol, o.ContextTimeoutEnabled = protocol, true
		o.PoolSize, o.PipelinePoolSize = max(o.PoolSize, minPoolSize), sharedPool
		return goredis.NewClient(&o)
	}, err
}

func sentinelClients(address string) (func() goredis.UniversalClient, error) {
	parsed, err := goredis.ParseFailoverURL(address)
	return func() goredis.UniversalClient {
		o := *parsed
		o.Protocol, o.ContextTimeoutEnabled = protocol, true
		o.PoolSize, o.PipelinePoolSize = max(o.PoolSize, minPoolSize), sharedPool
		o.ReplicaOnly, o.RouteByLatency, o.RouteRandomly = false, false, false
		return goredis.NewFailoverClient(&o)
	}, err
}

func clusterClients(address string) (func() goredis.UniversalClient, error) {
	parsed, err := goredis.ParseClusterURL(address)
	return func() goredis.UniversalClient {
		o := *parsed
		o.Protocol, o.ContextTimeoutEnabled = protocol, true
		o.PoolSize, o.PipelinePoolSize = max(o.PoolSize, minPoolSize), sharedPool
		// A replica could show a holder an old state.
		o.ReadOnly, o.RouteByLatency, o.RouteRandomly = false, false, false
		return goredis.NewClusterClient(&o)
	}, err
}
