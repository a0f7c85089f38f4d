package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/mmcdole/gofeed"

	"github.com/bobbin/bobbin/engine"
)

// declaration finds the encoding that an XML document states for itself.
var declaration = regexp.MustCompile(`\A\s*<\?xml[^>]*?encoding\s*=\s*["']([^"']*)[^>]*>`)

// readFeed returns a feed's entries in its own order, once each. All their text passes through scrub.
func readFeed(body []byte, encoding string, base *url.URL, scrub func(string) string) ([]engine.Entry, error) {
	if stated := declaration.FindSubmatch(body); stated != nil {
		encoding = string(stated[1])
	}
	text := declaration.ReplaceAllString(scrub(strings.Map(dropControl, decode(body, encoding))), "")
	if err := checkFeed(text); err != nil {
		return nil, err
	}
	feed, err := gofeed.NewParser().ParseString(text)
	if err != nil {
		return nil, err
	}
	shared := map[string]int{}
	for _, item := range feed.Items {
		shared[item.Link]++
	}
	entries, seen := []engine.Entry{}, map[string]bool{}
	for _, item := range feed.Items {
		entry := engine.Entry{
			Title:   scrub(titleOf(item)),
			URL:     scrub(linkOf(item, base)),
			Summary: scrub(cmp.Or(plainText(item.Description), plainText(item.Content))),
		}
		if published := cmp.Or(item.PublishedParsed, item.UpdatedParsed); published != nil {
			entry.Published = published.UTC()
		}
		// Entries without an id of their own may all link to one page.
		if entry.ID = cmp.Or(scrub(strings.TrimSpace(item.GUID)), entry.URL); entry.ID == "" || item.GUID == "" && shared[item.Link] > 1 {
			entry.ID = fmt.Sprintf("%.16x", sha256.Sum256([]byte(entry.URL+"\n"+entry.Title+"\n"+cmp.Or(item.Published, entry.Summary))))
		}
		if !seen[entry.ID] {
			entries, seen[entry.ID] = append(entries, entry), true
		}
	}
	return entries, nil
}

// linkOf returns an item's whole http or https address, if it has one.
func linkOf(item *gofeed.Item, base *url.URL) string {
	link := strings.TrimSpace(item.Link)
	if link == "" && strings.HasPrefix(item.GUID, "http") && strings.Contains(item.GUID, "://") {
		link = item.GUID
	}
	target, err := base.Parse(link)
	if link == "" || err != nil || !isWeb(target) {
		return ""
	}
	target.User = nil
	return target.String()
}

// titleOf reads a title as HTML only if it closes a tag, since most titles are plain text.
func titleOf(item *gofeed.Item) string {
	if strings.Contains(item.Title, "</") {
		return plainText(item.Title)
	}
	return oneLine(item.Title)
}
