package main

import (
	"context"
	"log/slog"
	"net/http"
	"os"

	"github.com/bobbin/bobbin/adapters/slack"
	"github.com/bobbin/bobbin/bot/chat"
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
func connect(ctx context.Context, log *slog.Logger) ([]connection, error) {
	var connections []connection
	for _, connectTo := range []func(context.Context, *slog.Logger) (*connection, error){connectSlack} {
		c, err := connectTo(ctx, log)
		if err != nil {
			return nil, err
		}
		if c != nil {
			connections = append(connections, *c)
		}
	}
	return connections, nil
}

func connectSlack(ctx context.Context, log *slog.Logger) (*connection, error) {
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
	c := &connection{Platform: platform, connected: platform.Connected}
	if options.AppToken != "" {
		c.listen = platform.Listen
	}
	if options.SigningSecret != "" {
		c.route, c.webhook = "POST /slack/events", platform.Webhook
	}
	return c, nil
}
