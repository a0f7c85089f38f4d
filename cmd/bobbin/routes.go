package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/bobbin/bobbin/bot/chat"
	"github.com/bobbin/bobbin/store"
)

func routes(state store.Store, connections []connection, handler chat.Handler, calls, page, metrics http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if missing := notReady(r.Context(), state, connections); missing != "" {
			http.Error(w, missing+" is not connected", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	mux.Handle("GET /metrics", metrics)
	mux.Handle("/", page)
	mux.Handle("/api/", calls)
	mux.Handle("/hooks/", calls)
	for _, c := range connections {
		if c.webhook != nil {
			mux.Handle(c.route, c.webhook(handler))
		}
	}
	return mux
}

// notReady names the first thing that the bot cannot reach, if there is one.
func notReady(ctx context.Context, state store.Store, connections []connection) string {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if state.Ping(ctx) != nil {
		return "the store"
	}
	for _, c := range connections {
		if !c.connected() {
			return c.Name()
		}
	}
	return ""
}
