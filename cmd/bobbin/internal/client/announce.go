package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/bobbin/bobbin/cmd/bobbin/internal/exit"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/home"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/settings"
	"github.com/bobbin/bobbin/cmd/bobbin/internal/show"
)

// NewServer makes up a key that lasts as long as this process listens.
func NewServer(listener net.Listener) Server {
	address := listener.Addr().String()
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		address = fmt.Sprint("127.0.0.1:", tcp.Port)
	}
	return Server{URL: "http://" + address, Key: rand.Text()}
}

func serverFile(h *home.Home) string { return filepath.Join(h.DataFolder(), "server.json") }

// Announce writes where the server is, in a file that only its user can read.
func Announce(h *home.Home, s Server) error {
	if err := os.MkdirAll(h.DataFolder(), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(h.DataFolder(), "server-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(show.JSON(file, s), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), serverFile(h))
}

// Withdraw removes the announcement, unless it is another replica's by now.
func Withdraw(h *home.Home, s Server) {
	if announced, ok := announced(h); ok && announced == s {
		os.Remove(serverFile(h))
	}
}

func announced(h *home.Home) (s Server, ok bool) {
	content, err := os.ReadFile(serverFile(h))
	ok = err == nil && json.Unmarshal(content, &s) == nil
	return s, ok
}

// findServer returns the server that the environment names, or else the announced one
// if it answers, or else nil.
func findServer(ctx context.Context, h *home.Home) (*Server, error) {
	if address := os.Getenv("BOBBIN_URL"); address != "" {
		if !settings.IsWebAddress(address) {
			return nil, exit.Usage("BOBBIN_URL must be an address such as http://127.0.0.1:8080")
		}
		if os.Getenv(home.APIKeyVariable) == "" {
			return nil, exit.Usage("BOBBIN_URL needs %s as well", home.APIKeyVariable)
		}
		return &Server{URL: strings.TrimRight(address, "/"), Key: os.Getenv(home.APIKeyVariable)}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if s, ok := announced(h); ok && s.Answers(ctx) {
		return &s, nil
	}
	return nil, nil
}
