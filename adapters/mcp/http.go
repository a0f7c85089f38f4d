package mcp

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
)

const (
	maxResponse  = 16 << 20
	maxRedirects = 5
	// unreachable is the refusal of a request for which no connection could be opened.
	unreachable = -1
)

func newHTTPClient(token string) *http.Client {
	return &http.Client{
		Transport: &transport{Transport: http.DefaultTransport.(*http.Transport).Clone(), token: token},
		// The token goes with every request, so none may leave the server.
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			first := via[0]
			if len(via) > maxRedirects || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
}

type refusalKey struct{}

// watchForRefusal returns a context for a request, and where its refusal is noted.
// The SDK's errors cannot tell, since one request's failure is given to all.
func watchForRefusal(ctx context.Context) (context.Context, *atomic.Int64) {
	refusal := new(atomic.Int64)
	return context.WithValue(ctx, refusalKey{}, refusal), refusal
}

// transport adds the token to requests, bounds responses and notes refusals.
type transport struct {
	*http.Transport
	token string
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if t.token != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+t.token)
	}
	response, err := t.Transport.RoundTrip(request)
	if refusal, ok := request.Context().Value(refusalKey{}).(*atomic.Int64); ok && request.Method == http.MethodPost {
		refusal.Store(int64(refusalOf(response, err)))
	}
	if err != nil {
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	return response, nil
}

// refusalOf is zero unless the request was certainly not acted on. A gateway's
// 5xx leaves that open.
func refusalOf(response *http.Response, err error) int {
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return unreachable
	}
	if err == nil && response.StatusCode >= http.StatusTemporaryRedirect && response.StatusCode < http.StatusInternalServerError {
		return response.StatusCode
	}
	return 0
}
