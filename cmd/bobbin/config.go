package main

import (
	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/engine"
)

// botConfig is the part of a bot that comes from the home.
func (h *home) botConfig() bot.Config {
	readers := map[string]engine.Access{}
	for name, collection := range h.settings.Collections {
		if collection.Restricted {
			readers[name] = collection.Readers
		}
	}
	outside := services(h.settings, h.folder)
	h.addOutside(&outside)
	h.addHost(&outside)
	return bot.Config{
		Catalog:         h.catalog,
		Services:        outside,
		People:          h.settings.People,
		Readers:         readers,
		Routes:          h.settings.Routes,
		Projects:        h.settings.RouteProjects,
		DefaultProject:  h.settings.DefaultProject,
		UploadLimit:     h.settings.UploadLimit,
		DefaultWorkflow: h.settings.DefaultWorkflow,
	}
}
