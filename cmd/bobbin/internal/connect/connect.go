// Package connect signs in to the platforms that the environment has tokens for.
package connect

import (
	"context"
	"log/slog"
	"net/http"
	"os"

	"github.com/bobbin/bobbin/adapters/discord"
	"github.com/bobbin/bobbin/adapters/slack"
	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
)

// Connection is a platform, and the ways in which its events arrive.
type Connection struct {
	chat.Platform
	Connected func() bool
	// Listen receives events until its context ends. It may be nil.
	Listen func(context.Context, chat.Handler) error
	// Webhook serves the route, if there is one.
	Route   string
	Webhook func(chat.Handler) http.Handler
}

// All signs in to each platform.
func All(ctx context.Context, guilds []string, log *slog.Logger) ([]Connection, error) {
	toSlack, err := Slack(ctx, log)
	if err != nil {
		return nil, err
	}
	toDiscord, err := Discord(ctx, guilds, log)
	return append(toSlack, toDiscord...), err
}

// Slack returns nothing unless the environment has one of its variables.
func Slack(ctx context.Context, log *slog.Logger) ([]Connection, error) {
	options := slack.Options{
		BotToken: os.Getenv("SLACK_BOT_TOKEN"), AppToken: os.Getenv("SLACK_APP_TOKEN"),
		SigningSecret: os.Getenv("SLACK_SIGNING_SECRET"), APIURL: os.Getenv("SLACK_API_URL"), Logger: log,
	}
	switch receives := options.AppToken != "" || options.SigningSecret != ""; {
	case options.BotToken == "" && !receives:
		return nil, nil
	case options.BotToken == "":
		return nil, exit.Usage("Slack needs SLACK_BOT_TOKEN as well")
	case !receives:
		return nil, exit.Usage("SLACK_BOT_TOKEN needs SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP")
	}
	platform, err := slack.New(ctx, options)
	if err != nil {
		return nil, err
	}
	c := Connection{Platform: platform, Connected: platform.Connected}
	if options.AppToken != "" {
		c.Listen = platform.Listen
	}
	if options.SigningSecret != "" {
		c.Route, c.Webhook = "/slack/events", platform.Webhook
	}
	return []Connection{c}, nil
}

// Discord returns nothing unless the environment has its token.
func Discord(ctx context.Context, guilds []string, log *slog.Logger) ([]Connection, error) {
	token := os.Getenv("DISCORD_BOT_TOKEN")
	if token == "" {
		return nil, nil
	}
	platform, err := discord.New(ctx, discord.Options{Token: token, APIURL: os.Getenv("DISCORD_API_URL"), Guilds: guilds, Logger: log})
	if err != nil {
		return nil, err
	}
	return []Connection{{Platform: platform, Connected: platform.Connected, Listen: platform.Listen}}, nil
}
