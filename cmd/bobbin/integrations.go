package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/bobbin/bobbin/adapters/mcp"
	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
)

// integrations returns the MCP servers of the home in a folder. None is started or
// contacted until it is used.
func integrations(s *settings.Settings, folder string) map[string]work.Integration {
	all := map[string]work.Integration{}
	for name, entry := range s.Integrations {
		token := os.Getenv(entry.TokenVariable)
		if token == "" && entry.TokenVariable != "" {
			all[name] = work.Unusable(fmt.Sprintf("the integration %q has no token; set %s", name, entry.TokenVariable))
			continue
		}
		all[name] = mcp.New(mcp.Options{
			Name: name, Timeout: entry.Timeout,
			Command: entry.Command, Folder: folder, Variables: entry.Variables,
			URL: entry.URL, Token: token,
		})
	}
	return all
}

// closeIntegrations ends the sessions and the processes of integrations that were used.
func closeIntegrations(all map[string]work.Integration) {
	var closing sync.WaitGroup
	for _, integration := range all {
		if server, ok := integration.(*mcp.Server); ok {
			closing.Go(server.Close)
		}
	}
	closing.Wait()
}
