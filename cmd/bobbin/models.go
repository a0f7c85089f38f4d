package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/bobbin/bobbin/adapters/openai"
	"github.com/bobbin/bobbin/bot/collections"
	"github.com/bobbin/bobbin/bot/work"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
	"github.com/bobbin/bobbin/engine"
)

const (
	keyVariable     = "OPENAI_API_KEY"
	baseURLVariable = "OPENAI_BASE_URL"
	// fallbackModel is the utility model when only a key or an address is given.
	fallbackModel = "gpt-4o-mini"
)

// services returns what the tasks of the home in a folder use. The caller closes the
// integrations.
func services(s *settings.Settings, folder string) work.Services {
	models := map[string]work.Model{}
	if os.Getenv(keyVariable) != "" || os.Getenv(baseURLVariable) != "" {
		models[engine.DefaultModel] = newModel(engine.DefaultModel, settings.Model{Name: cmp.Or(os.Getenv("BOBBIN_MODEL"), fallbackModel)})
	}
	for alias, entry := range s.Models {
		if entry.Kind != settings.Embedding {
			models[alias] = newModel(alias, entry)
		}
	}
	return work.Services{Models: models, Deciders: s.Aliases(settings.Decision), Integrations: integrations(s, folder)}
}

func newModel(alias string, entry settings.Model) work.Model {
	options, lack := modelOptions(alias, entry)
	if lack != "" {
		return lack
	}
	return openai.New(options)
}

// embedder returns the embedding model and its name, or nil if there is none.
func embedder(s *settings.Settings) (collections.Embedder, string) {
	aliases := s.Aliases(settings.Embedding)
	if len(aliases) == 0 {
		return nil, ""
	}
	options, lack := modelOptions(aliases[0], s.Models[aliases[0]])
	if lack != "" {
		return lack, options.Model
	}
	return openai.NewEmbedder(options), options.Model
}

// modelOptions fills an entry in from the environment, or says what it lacks. An
// entry with an address of its own is sent only the key that it names.
func modelOptions(alias string, entry settings.Model) (openai.Options, work.Unusable) {
	return serverOptions(fmt.Sprintf("the model %q", alias), entry)
}

func serverOptions(label string, entry settings.Model) (options openai.Options, lack work.Unusable) {
	options = openai.Options{Model: entry.Name, BaseURL: entry.BaseURL, Timeout: entry.Timeout, Price: entry.Price}
	variable := entry.KeyVariable
	if entry.BaseURL == "" {
		options.BaseURL, variable = os.Getenv(baseURLVariable), cmp.Or(variable, keyVariable)
	}
	options.APIKey = os.Getenv(variable)
	switch {
	case options.APIKey == "" && (entry.KeyVariable != "" || options.BaseURL == ""):
		lack = work.Unusable(fmt.Sprintf("%s has no API key; set %s", label, variable))
	case options.BaseURL != "" && !settings.IsWebAddress(options.BaseURL):
		lack = baseURLVariable + " must be an address such as http://127.0.0.1:11434/v1"
	}
	return options, lack
}
