package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/adapters/discord"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
	"github.com/bobbin/bobbin/deploy"
	"github.com/bobbin/bobbin/engine/source"
)

// Slack's limits on an app's name, and on a command's address.
const (
	maxAppName    = 35
	maxRequestURL = 3000
)

type manifestFlags struct {
	name, url, application string
	asJSON                 bool
}

func newManifestCommand() *cobra.Command {
	var flags manifestFlags
	platforms := []string{"slack", "discord"}
	command := &cobra.Command{
		Use:       "manifest [slack|discord]",
		Short:     "Print the Slack app's manifest, or the Discord invite",
		Long:      "Prints the manifest to paste at https://api.slack.com/apps, or the address that invites the bot to a Discord server.",
		Example:   "  bobbin manifest --name Helpdesk --url https://bobbin.example.com\n  bobbin manifest discord --application-id 123456789012345678",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: platforms,
		RunE: func(command *cobra.Command, args []string) error {
			given := command.Flags().Changed
			switch platform := cmp.Or(strings.Join(args, ""), "slack"); strings.ToLower(platform) {
			case "slack":
				if given("application-id") {
					return usageError("--application-id is for bobbin manifest discord")
				}
				return printSlackManifest(command.OutOrStdout(), flags)
			case "discord":
				if given("name") || given("url") {
					return usageError("--name and --url are for Slack; a Discord bot is named in the Developer Portal, and needs no address")
				}
				return printDiscordInvite(command.OutOrStdout(), flags)
			default:
				return usageError("%s", source.Unknown("platform", platform, platforms))
			}
		},
	}
	command.Flags().StringVar(&flags.name, "name", "Bobbin", "the Slack app's `name`")
	command.Flags().StringVar(&flags.url, "url", "", "have Slack call this public `address` of serve, and not use Socket Mode")
	command.Flags().StringVar(&flags.application, "application-id", "", "the Discord application's `id` (default: from DISCORD_BOT_TOKEN)")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	return command
}

var (
	commentLine = regexp.MustCompile(`(?m)^#.*\n`)
	// notInHandle is what a bot user's name cannot have.
	notInHandle = regexp.MustCompile(`[^a-z0-9._-]+`)
)

func printSlackManifest(out io.Writer, flags manifestFlags) error {
	name := strings.TrimSpace(flags.name)
	if name == "" || utf8.RuneCountInString(name) > maxAppName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return usageError("--name is one line of 1 to %d characters", maxAppName)
	}
	handle := cmp.Or(strings.Trim(notInHandle.ReplaceAllString(strings.ToLower(name), "-"), "-"), "bobbin")
	edits := []string{
		"\r", "",
		"  name: Bobbin", "  name: " + strconv.Quote(name),
		"display_name: bobbin", "display_name: " + strconv.Quote(handle),
	}
	if flags.url != "" {
		const route = "/slack/events"
		address := strings.TrimSuffix(strings.TrimRight(flags.url, "/"), route) + route
		if !settings.IsWebAddress(flags.url) || !strings.HasPrefix(address, "http") || strings.ContainsAny(address, "?# ") || len(address) > maxRequestURL {
			return usageError("--url must be an address such as https://bobbin.example.com")
		}
		edits = append(edits,
			"socket_mode_enabled: true", "socket_mode_enabled: false",
			"- command: /bobbin", "- command: /bobbin\n      url: "+strconv.Quote(address),
			"  interactivity:", "  interactivity:\n    request_url: "+strconv.Quote(address),
			"  event_subscriptions:", "  event_subscriptions:\n    request_url: "+strconv.Quote(address))
	}
	manifest := strings.NewReplacer(edits...).Replace(commentLine.ReplaceAllString(deploy.SlackManifest, ""))
	if flags.asJSON {
		root, _ := source.Parse("manifest", []byte(manifest)).Root()
		return printJSON(out, root.Value())
	}
	_, err := io.WriteString(out, manifest)
	return err
}

type discordInvite struct {
	URL             string   `json:"url"`
	RequiredIntents []string `json:"required_intents"`
	OptionalIntents []string `json:"optional_intents"`
}

const discordSteps = `Open this address to add the bot to a server:

  %s

Then, on the application's Bot page at https://discord.com/developers/applications, switch on the
Message Content intent. Switch on Server Members too if approvers are named by a Discord role.
Last, list the server's id under discord.guilds in bobbin.yaml.
`

func printDiscordInvite(out io.Writer, flags manifestFlags) error {
	token := os.Getenv("DISCORD_BOT_TOKEN")
	address, ok := discord.InviteURL(cmp.Or(strings.TrimSpace(flags.application), discord.ApplicationOf(token)))
	switch {
	case ok && flags.asJSON:
		return printJSON(out, discordInvite{address, []string{"Message Content"}, []string{"Server Members"}})
	case ok:
		_, err := fmt.Fprintf(out, discordSteps, address)
		return err
	case flags.application != "":
		return usageError("--application-id is the number on the application's General Information page")
	case token != "":
		return usageError("DISCORD_BOT_TOKEN does not begin with an application's id; give --application-id")
	default:
		return usageError("give --application-id, from the application's page at https://discord.com/developers/applications, or set DISCORD_BOT_TOKEN")
	}
}
