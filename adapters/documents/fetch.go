package documents

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"github.com/bobbin/bobbin/bot/collections"
)

const fetchTimeout = time.Minute

var byContentType = map[string]format{
	"text/markdown": readMarkdown, "text/x-markdown": readMarkdown,
	"text/plain": readText,
	"text/html":  readHTML, "application/xhtml+xml": readHTML,
	"text/csv": readTable, "text/tab-separated-values": readTable,
	"application/pdf": readPDF,
}

// PublicAddress is an address without its user, its password and its fragment.
func PublicAddress(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	parsed.User, parsed.Fragment = nil, ""
	return parsed.String()
}

// Fetch reads the document at a web address, which must come from someone who is
// trusted with this machine's network. Its errors leave the address out.
func Fetch(ctx context.Context, address string) (collections.Document, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return collections.Document{}, explain(err)
	}
	request.Header.Set("User-Agent", "Bobbin")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return collections.Document{}, explain(err)
	}
	defer response.Body.Close()
	kind, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	f, err := formatOfResponse(response, kind)
	if err != nil {
		return collections.Document{}, err
	}
	var body io.Reader = response.Body
	if stated, _ := charset.Lookup(parameters["charset"]); stated != nil && strings.HasPrefix(kind, "text/") {
		body = stated.NewDecoder().Reader(body)
	}
	content, err := io.ReadAll(io.LimitReader(body, collections.MaxSize+1))
	if err != nil {
		return collections.Document{}, explain(err)
	}
	title := request.URL.Host
	if path := strings.Trim(request.URL.Path, "/"); path != "" {
		title = stem(path)
	}
	return f.read(content, title, PublicAddress(address))
}

func formatOfResponse(response *http.Response, kind string) (format, error) {
	byName := formatOf(response.Request.URL.Path)
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	case response.ContentLength > collections.MaxSize:
		return nil, collections.ErrTooLarge
	// Servers give these types to any file that they know nothing of.
	case byName != nil && (kind == "" || kind == "text/plain" || kind == "application/octet-stream"):
		return byName, nil
	case byContentType[kind] == nil:
		return nil, fmt.Errorf("its content type is %q, and not Markdown, text, HTML, PDF or CSV", kind)
	}
	return byContentType[kind], nil
}

func explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("it did not arrive within a minute")
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
