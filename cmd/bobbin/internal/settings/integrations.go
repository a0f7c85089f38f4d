package settings

import (
	"strings"
	"time"

	"github.com/bobbin/bobbin/engine/source"
)

// Integration is an MCP server. It has either a Command or a URL.
type Integration struct {
	// Command is a program and its arguments.
	Command []string
	// Variables name the environment variables that the program is given.
	Variables []string
	URL       string
	// TokenVariable names the environment variable that holds the URL's bearer token.
	TokenVariable string
	// Timeout is zero if not set.
	Timeout time.Duration
}

func loadIntegrations(node source.Node) map[string]Integration {
	integrations := map[string]Integration{}
	for _, entry := range node.Entries() {
		if entry.Name() == "" || strings.ContainsAny(entry.Name(), "./") {
			entry.Key().Errorf("an integration needs a name without a dot or a slash, since those set it apart from a tool's")
		}
		integrations[entry.Name()] = loadIntegration(entry)
	}
	return integrations
}

func loadIntegration(node source.Node) Integration {
	clean := node.Checkpoint()
	node = node.Called("the integration " + node.Label())
	fields := node.Fields("command", "env", "url", "token_env", "timeout")
	command, env, address, token := fields.Get("command"), fields.Get("env"), fields.Get("url"), fields.Get("token_env")
	integration := Integration{
		URL:           address.Word(),
		TokenVariable: sharedVariable(token, "token"),
		Timeout:       fields.Get("timeout").Duration(time.Second, 10*time.Minute, 0),
	}
	for _, word := range command.List() {
		integration.Command = append(integration.Command, word.Text())
	}
	for _, name := range env.Words() {
		integration.Variables = append(integration.Variables, sharedVariable(name, "value"))
	}
	switch {
	case !clean():
	case command.Present() == address.Present():
		node.Key().Errorf(`%s needs either "command" or "url"`, node.Label())
	case command.Present() && (len(integration.Command) == 0 || integration.Command[0] == ""):
		command.Errorf(`"command" must start with a program, as in [python3, server.py]`)
	case command.Present() && token.Present():
		token.Key().Errorf(`"token_env" goes with "url"; list a command's variables under "env"`)
	case address.Present() && env.Present():
		env.Key().Errorf(`"env" goes with "command"; name the variable with an address's token under "token_env"`)
	case address.Present() && !IsWebAddress(integration.URL):
		address.Errorf(`"url" must be an address such as https://tools.example.com/mcp`)
	}
	return integration
}
