package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/adapters/openai"
	"github.com/bobbin/bobbin/adapters/shell"
	"github.com/bobbin/bobbin/bot/work"
)

// addHost gives nodes their shell, their folders and their providers.
func (h *home) addHost(services *work.Services) {
	projects := map[string]shell.Project{}
	for name, project := range h.settings.Projects {
		projects[name] = shell.Project{Path: absolute(project.Folder(h.folder)), Allowance: shell.Allowance(project.Allowance)}
	}
	services.Host = shell.New(shell.Options{
		Home: absolute(h.folder), Origin: h.origin, Data: absolute(h.dataFolder()),
		Projects: projects, DefaultProject: h.settings.DefaultProject, Everywhere: shell.Allowance(h.settings.Shell),
		NoReviewers: switchedOff("KEELSON_APPROVAL_REVIEWER"),
	})
	services.Providers = h.providers()
}

func (h *home) providers() work.Providers {
	named := map[string]work.Provider{}
	for name, entry := range h.settings.Providers {
		options, lack := serverOptions(fmt.Sprintf("the provider %q", name), entry.Server)
		options.Prices = entry.Prices
		provider := work.Provider{Server: lack, Tiers: entry.Tiers, Default: entry.Default}
		if lack == "" {
			provider.Server = openai.New(options)
		}
		named[name] = provider
	}
	return work.Providers{
		Named:       named,
		Default:     cmp.Or(strings.TrimSpace(os.Getenv("KEELSON_WORKFLOW_PROVIDER")), h.settings.DefaultProvider),
		NoPreflight: h.settings.NoPreflight || switchedOff("KEELSON_WORKFLOW_PREFLIGHT"),
	}
}

func switchedOff(variable string) bool {
	return slices.Contains([]string{"0", "off", "false", "no"}, strings.ToLower(strings.TrimSpace(os.Getenv(variable))))
}

// absolute leaves a path as it is only if the current folder is gone.
func absolute(path string) string {
	resolved, _ := filepath.Abs(path)
	return cmp.Or(resolved, path)
}
