package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/manifest"
	"github.com/bobbin/bobbin/engine/source"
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
					return exit.Usage("--application-id is for bobbin manifest discord")
				}
				return manifest.Slack(command.OutOrStdout(), flags.name, flags.url, flags.asJSON)
			case "discord":
				if given("name") || given("url") {
					return exit.Usage("--name and --url are for Slack; a Discord bot is named in the Developer Portal, and needs no address")
				}
				return manifest.Discord(command.OutOrStdout(), flags.application, flags.asJSON)
			default:
				return exit.Usage("%s", source.Unknown("platform", platform, platforms))
			}
		},
	}
	command.Flags().StringVar(&flags.name, "name", "Bobbin", "the Slack app's `name`")
	command.Flags().StringVar(&flags.url, "url", "", "have Slack call this public `address` of serve, and not use Socket Mode")
	command.Flags().StringVar(&flags.application, "application-id", "", "the Discord application's `id` (default: from DISCORD_BOT_TOKEN)")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	return command
}
