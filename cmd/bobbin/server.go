package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bobbin/bobbin/adapters/api"
	"github.com/bobbin/bobbin/adapters/documents"
	"github.com/bobbin/bobbin/bot/collections"
)

const (
	apiKeyVariable = "BOBBIN_API_KEY"
	pingTimeout    = 3 * time.Second
	callTimeout    = 5 * time.Minute
)

// server is a running serve, as other commands reach it.
type server struct {
	URL string `json:"url"`
	Key string `json:"key"`
}

// newServer makes up a key that lasts as long as this process listens.
func newServer(listener net.Listener) server {
	address := listener.Addr().String()
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		address = fmt.Sprint("127.0.0.1:", tcp.Port)
	}
	return server{URL: "http://" + address, Key: rand.Text()}
}

func (h *home) serverFile() string { return filepath.Join(h.dataFolder(), "server.json") }

// announce writes where the server is, in a file that only its user can read.
func (h *home) announce(s server) error {
	if err := os.MkdirAll(h.dataFolder(), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(h.dataFolder(), "server-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(printJSON(file, s), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), h.serverFile())
}

// withdraw removes the announcement, unless it is another replica's by now.
func (h *home) withdraw(s server) {
	if announced, ok := h.announced(); ok && announced == s {
		os.Remove(h.serverFile())
	}
}

func (h *home) announced() (s server, ok bool) {
	content, err := os.ReadFile(h.serverFile())
	ok = err == nil && json.Unmarshal(content, &s) == nil
	return s, ok
}

// findServer returns the server that the environment names, or else the announced one
// if it answers, or else nil.
func (h *home) findServer(ctx context.Context) (*server, error) {
	if address := os.Getenv("BOBBIN_URL"); address != "" {
		if !documents.IsAddress(address) {
			return nil, usageError("BOBBIN_URL must be an address such as http://127.0.0.1:8080")
		}
		if os.Getenv(apiKeyVariable) == "" {
			return nil, usageError("BOBBIN_URL needs %s as well", apiKeyVariable)
		}
		return &server{URL: strings.TrimRight(address, "/"), Key: os.Getenv(apiKeyVariable)}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if s, ok := h.announced(); ok && s.call(ctx, http.MethodGet, "/api/ping", nil, nil) == nil {
		return &s, nil
	}
	return nil, nil
}

// call makes a request. Without a function to read it, the answer must be empty.
func (s *server) call(ctx context.Context, method, path string, body io.Reader, read func(*json.Decoder) error) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.Key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("the server at %s cannot be reached: %w", request.URL.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNoContent && read == nil:
		return nil
	case response.StatusCode == http.StatusOK && read != nil:
		return read(json.NewDecoder(response.Body))
	case response.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("the server at %s refused the key; %s must be the same there and here", request.URL.Host, apiKeyVariable)
	}
	var refusal api.Refusal
	if json.NewDecoder(io.LimitReader(response.Body, 4<<10)).Decode(&refusal) != nil || refusal.Error == "" {
		refusal.Error = "it may not be Bobbin"
	}
	return fmt.Errorf("the server at %s answered %d: %s", request.URL.Host, response.StatusCode, refusal.Error)
}

func collectionPath(name string) string { return "/api/collections/" + url.PathEscape(name) }

func (s *server) Put(ctx context.Context, collection string, document collections.Ingested) error {
	var body bytes.Buffer
	if err := printJSON(&body, document); err != nil {
		return err
	}
	return s.call(ctx, http.MethodPost, collectionPath(collection)+"/documents", &body, nil)
}

// update returns once the server has brought a collection's index up to date.
func (s *server) update(ctx context.Context, collection string) error {
	return s.call(ctx, http.MethodPost, collectionPath(collection)+"/update", nil, nil)
}

func (s *server) Revision(ctx context.Context, collection string) (string, error) {
	var summary api.Collection
	err := s.call(ctx, http.MethodGet, collectionPath(collection), nil, func(answer *json.Decoder) error { return answer.Decode(&summary) })
	return summary.Revision, err
}

func (s *server) Each(ctx context.Context, collection string, visit func(collections.Ingested) error) error {
	return s.call(ctx, http.MethodGet, collectionPath(collection)+"/documents", nil, func(lines *json.Decoder) error {
		for {
			var document collections.Ingested
			err := lines.Decode(&document)
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if err := visit(document); err != nil {
				return err
			}
		}
	})
}
