package home

import (
	"fmt"
	"os"
	"sync"

	"github.com/bobbin/bobbin/adapters/mcp"
	"github.com/bobbin/bobbin/bot/work"
)

// integrations returns the MCP servers. None is started or contacted until it is used.
func (h *Home) integrations() map[string]work.Integration {
	all := map[string]work.Integration{}
	for name, entry := range h.Settings.Integrations {
		token := os.Getenv(entry.TokenVariable)
		if token == "" && entry.TokenVariable != "" {
			all[name] = work.Unusable(fmt.Sprintf("the integration %q has no token; set %s", name, entry.TokenVariable))
			continue
		}
		all[name] = mcp.New(mcp.Options{
			Name: name, Timeout: entry.Timeout,
			Command: entry.Command, Folder: h.Folder, Variables: entry.Variables,
			URL: entry.URL, Token: token,
		})
	}
	return all
}

// CloseIntegrations ends the sessions and the processes of integrations that were used.
func CloseIntegrations(all map[string]work.Integration) {
	var closing sync.WaitGroup
	for _, integration := range all {
		if server, ok := integration.(*mcp.Server); ok {
			closing.Go(server.Close)
		}
	}
	closing.Wait()
}
