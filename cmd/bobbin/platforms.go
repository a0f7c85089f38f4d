package main

import (
	"context"
	"log/slog"
	"net/http"
	"os"

	"github.com/bobbin/bobbin/adapters/discord"
	"github.com/bobbin/bobbin/adapters/slack"
	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
)

// connection is a platform, and the ways in which its events arrive.
type connection struct {
	chat.Platform
	connected func() bool
	// listen receives events until its context ends. It may be nil.
	listen func(context.Context, chat.Handler) error
	// webhook serves the route, if there is one.
	route   string
	webhook func(chat.Handler) http.Handler
}

// connect signs in to each platform that the environment has a token for.
func connect(ctx context.Context, s *settings.Settings, log *slog.Logger) ([]connection, error) {
	toSlack, err := connectSlack(ctx, log)
	if err != nil {
		return nil, err
	}
	toDiscord, err := connectDiscord(ctx, s.Guilds, log)
	return append(toSlack, toDiscord...), err
}

func connectSlack(ctx context.Context, log *slog.Logger) ([]connection, error) {
	options := slack.Options{
		BotToken: os.Getenv("SLACK_BOT_TOKEN"), AppToken: os.Getenv("SLACK_APP_TOKEN"),
		SigningSecret: os.Getenv("SLACK_SIGNING_SECRET"), APIURL: os.Getenv("SLACK_API_URL"), Logger: log,
	}
	switch receives := options.AppToken != "" || options.SigningSecret != ""; {
	case options.BotToken == "" && !receives:
		return nil, nil
	case options.BotToken == "":
		return nil, usageError("Slack needs SLACK_BOT_TOKEN as well")
	case !receives:
		return nil, usageError("SLACK_BOT_TOKEN needs SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP")
	}
	platform, err := slack.New(ctx, options)
	if err != nil {
		return nil, err
	}
	c := connection{Platform: platform, connected: platform.Connected}
	if options.AppToken != "" {
		c.listen = platform.Listen
	}
	if options.SigningSecret != "" {
		c.route, c.webhook = "POST /slack/events", platform.Webhook
	}
	return []connection{c}, nil
}

func connectDiscord(ctx context.Context, guilds []string, log *slog.Logger) ([]connection, error) {
	token := os.Getenv("DISCORD_BOT_TOKEN")
	if token == "" {
		return nil, nil
	}
	platform, err := discord.New(ctx, discord.Options{Token: token, APIURL: os.Getenv("DISCORD_API_URL"), Guilds: guilds, Logger: log})
	if err != nil {
		return nil, err
	}
	return []connection{{Platform: platform, connected: platform.Connected, listen: platform.Listen}}, nil
}
