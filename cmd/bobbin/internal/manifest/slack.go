// Package manifest prints what a platform needs to let the bot in.
package manifest

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/show"
	"github.com/bobbin/bobbin/deploy"
	"github.com/bobbin/bobbin/engine/source"
)

// Slack's limits on an app's name, and on a command's address.
const (
	maxAppName    = 35
	maxRequestURL = 3000
)

var (
	commentLine = regexp.MustCompile(`(?m)^#.*\n`)
	// notInHandle is what a bot user's name cannot have.
	notInHandle = regexp.MustCompile(`[^a-z0-9._-]+`)
)

// Slack prints the manifest of an app: for Socket Mode, or for HTTP if it is given a URL.
func Slack(out io.Writer, name, url string, asJSON bool) error {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxAppName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return exit.Usage("--name is one line of 1 to %d characters", maxAppName)
	}
	handle := cmp.Or(strings.Trim(notInHandle.ReplaceAllString(strings.ToLower(name), "-"), "-"), "bobbin")
	edits := []string{
		"\r", "",
		"  name: Bobbin", "  name: " + strconv.Quote(name),
		"display_name: bobbin", "display_name: " + strconv.Quote(handle),
	}
	if url != "" {
		const route = "/slack/events"
		address := strings.TrimSuffix(strings.TrimRight(url, "/"), route) + route
		if !settings.IsWebAddress(url) || !strings.HasPrefix(address, "http") || strings.ContainsAny(address, "?# ") || len(address) > maxRequestURL {
			return exit.Usage("--url must be an address such as https://bobbin.example.com")
		}
		edits = append(edits,
			"socket_mode_enabled: true", "socket_mode_enabled: false",
			"- command: /bobbin", "- command: /bobbin\n      url: "+strconv.Quote(address),
			"  interactivity:", "  interactivity:\n    request_url: "+strconv.Quote(address),
			"  event_subscriptions:", "  event_subscriptions:\n    request_url: "+strconv.Quote(address))
	}
	manifest := strings.NewReplacer(edits...).Replace(commentLine.ReplaceAllString(deploy.SlackManifest, ""))
	if asJSON {
		root, _ := source.Parse("manifest", []byte(manifest)).Root()
		return show.JSON(out, root.Value())
	}
	_, err := io.WriteString(out, manifest)
	return err
}
