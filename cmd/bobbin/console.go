package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/bobbin/bobbin/adapters/console"
	"github.com/bobbin/bobbin/adapters/playground"
	"github.com/bobbin/bobbin/bot"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
	"github.com/bobbin/bobbin/store"
)

// The marks of a store that a real platform has used, and of one that the playground has.
var (
	usedForReal = store.Key{Group: "console", Name: "used for real"}
	usedForPlay = store.Key{Group: "console", Name: "used for play"}
)

func isMarked(ctx context.Context, state store.Store, mark store.Key) (bool, error) {
	_, err := state.Get(ctx, mark)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// webConsole is what serve has at "/": the console, with the playground in it or a sign-in
// before it. Call amend before bot.New, attach after it, and close once the bot has stopped.
type webConsole struct {
	options console.Options
	// rehearsal is nil unless the playground is on.
	rehearsal *rehearsal
	// leftovers is set if a real platform has a store that the playground had first.
	leftovers bool
}

func openConsole(h *home, state store.Store, listener net.Listener, hasPlatform bool, log *slog.Logger) (_ *webConsole, err error) {
	address := strings.TrimRight(cmp.Or(os.Getenv("BOBBIN_PUBLIC_URL"), newServer(listener).URL), "/")
	if !settings.IsWebAddress(address) || strings.ContainsAny(address, "?#") {
		return nil, usageError("BOBBIN_PUBLIC_URL must be an address such as https://bobbin.example.com")
	}
	c := &webConsole{options: console.Options{Projects: h.projectNames(), Logger: log}}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	shared := os.Getenv("REDIS_URL") != ""
	switch tcp, _ := listener.Addr().(*net.TCPAddr); {
	case hasPlatform || shared:
		c.options.Sessions = &console.Sessions{Records: state, Address: address, Now: time.Now}
		if shared {
			return c, nil
		}
		c.leftovers, err = isMarked(ctx, state, usedForPlay)
		return c, errors.Join(err, state.Put(ctx, store.Record{Key: usedForReal}))
	case tcp == nil || !tcp.IP.IsLoopback():
		c.options.Closed = "The playground has no sign-in, so it is off while BOBBIN_LISTEN lets other machines connect. " +
			"Listen on 127.0.0.1 to use it, or connect Slack or Discord to sign in to the console."
		log.Warn("the playground is off, since BOBBIN_LISTEN is not a loopback address")
		return c, nil
	}
	apart, err := isMarked(ctx, state, usedForReal)
	if err == nil && !apart {
		err = state.Put(ctx, store.Record{Key: usedForPlay})
	}
	if err != nil {
		return nil, err
	}
	if c.rehearsal, err = openRehearsal(h, apart, log); err != nil {
		return nil, err
	}
	c.options.Playground = c.rehearsal.platform.Visitor
	log.Info("no platform is configured, so the playground is open", "address", newServer(listener).URL)
	return c, nil
}

// amend gives a bot the playground as its one platform, or else a way to sign people in.
// It comes last, since it may replace the store.
func (c *webConsole) amend(config *bot.Config) {
	c.options.Readers = config.Readers
	if c.rehearsal != nil {
		c.rehearsal.amend(config)
	} else if c.options.Sessions != nil {
		config.SignIn = c.options.Sessions.Link
	}
	if c.leftovers {
		config.Platforms = append(config.Platforms, playground.Vacant())
	}
}

// attach returns the handler for "/", and what must run beside it until the context ends.
func (c *webConsole) attach(b *bot.Bot) (_ http.Handler, background func(context.Context)) {
	c.options.Bot = b
	page := console.New(c.options)
	if c.rehearsal != nil {
		return c.rehearsal.platform.Handler(b, page), c.rehearsal.run
	}
	return page, func(ctx context.Context) {
		if !c.leftovers {
			return
		}
		if err := windUp(ctx, b); err != nil && ctx.Err() == nil {
			c.options.Logger.Warn("the playground's open runs could not be cancelled", "error", err)
		}
	}
}

func (c *webConsole) close() {
	if c.rehearsal != nil && c.rehearsal.store != nil {
		c.rehearsal.store.Close()
	}
}
