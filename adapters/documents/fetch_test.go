package documents_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/adapters/documents"
	"github.com/bobbin/bobbin/bot/collections"
)

func answering(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestFetchReadsByContentType(t *testing.T) {
	for _, c := range []struct{ path, kind, body, title, text string }{
		{"/a.csv", "text/html; charset=ISO-8859-1", "<title>Menu</title><p>caf\xe9 &amp; tea</p>", "Menu", "café & tea"},
		{"/prices", "text/csv", "a;b\n1;2", "prices", "a: 1\nb: 2"},
		{"/a.md", "text/plain; charset=utf-8", "---\ntitle: Leave\n---\nText", "Leave", "Text"},
		{"/get?id=1", "application/pdf; charset=utf-8", pdfOf("BT /F 9 Tf (caf\xe9) Tj ET"), "Expenses", "café"},
	} {
		address := answering(t, func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "secret" {
				w.WriteHeader(http.StatusUnauthorized)
			}
			w.Header().Set("Content-Type", c.kind)
			fmt.Fprint(w, c.body)
		}) + c.path
		got, err := documents.Fetch(t.Context(), strings.Replace(address, "//", "//ana:secret@", 1)+"#part")
		text := strings.TrimSpace(got.Markdown + strings.Join(got.Plain, ""))
		if err != nil || got.Title != c.title || got.Source != address || text != c.text {
			t.Errorf("%s: got %+v, %v", c.path, got, err)
		}
	}
}

func TestFetchSaysWhatWentWrong(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"404 Not Found": http.NotFound,
		`"image/png"`:   func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "image/png") },
		"10 redirects":  func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) },
		"limit of 32 MB": func(w http.ResponseWriter, _ *http.Request) {
			for piece := strings.Repeat("a", collections.MaxSize/32); ; {
				if _, err := io.WriteString(w, piece); err != nil {
					return
				}
			}
		},
	} {
		if _, err := documents.Fetch(t.Context(), answering(t, handler)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := documents.Fetch(late, answering(t, http.NotFound)); err == nil || !strings.Contains(err.Error(), "did not arrive") {
		t.Errorf("got %v, want a timeout", err)
	}
}
