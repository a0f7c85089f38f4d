package web

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/bobbin/bobbin/engine"
)

// entriesOf serves a feed at /news/feed, and leaves the server's address out of its entries.
func entriesOf(t *testing.T, kind, body string) []engine.Entry {
	t.Helper()
	address := serve(t, answering(kind, body))
	response, err := loopback(t).Request(t.Context(), engine.WebRequest{Method: "GET", URL: address + "/news/feed", Feed: true}, nil)
	if err != nil || response.Text != "" {
		t.Fatalf("got %+v, %v", response, err)
	}
	for i, entry := range response.Entries {
		response.Entries[i].ID, response.Entries[i].URL = strings.TrimPrefix(entry.ID, address), strings.TrimPrefix(entry.URL, address)
	}
	return response.Entries
}

func rss(items string) string { return `<rss version="2.0"><channel>` + items + `</channel></rss>` }

func TestFeedsBecomeEntries(t *testing.T) {
	noon := time.Date(2025, 3, 4, 12, 0, 0, 0, time.UTC)
	for body, want := range map[string][]engine.Entry{
		rss(""): {},
		rss("<item><guid>a\x0b</guid><title>R&D&nbsp;news</title><description>a<br>b</description></item>") + "<!-- cut": {{ID: "a", Title: "R&D news", Summary: "a b"}},
		rss(`<item><guid>a</guid><title>1 &lt; 2 &amp; Vec&lt;T&gt;</title><link>../one</link><pubDate>Tue, 04 Mar 2025 13:00:00 +0100</pubDate>
			<description><![CDATA[<p>Fish&nbsp;&amp; <b>chip</b>s</p><script>x()</script><p>Tea</p>]]></description></item>
			<item><guid>a</guid><title>Again</title></item>
			<item><link>two</link></item>
			<item><guid>https://example.com/3</guid></item>
			<item><guid>b</guid><link>javascript:x()</link></item>`): {
			{ID: "a", Title: "1 < 2 & Vec<T>", URL: "/one", Summary: "Fish & chips Tea", Published: noon},
			{ID: "/news/two", URL: "/news/two"}, {ID: "https://example.com/3", URL: "https://example.com/3"}, {ID: "b"},
		},
		`<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.com/blog/"><entry><id>urn:1</id>
			<title type="html"><![CDATA[It&#8217;s <em>here</em>]]></title><link rel="edit" href="e"/><link href="post"/>
			<updated>2025-03-04T12:00:00Z</updated><content type="xhtml"><div><p>One</p><p>Two</p></div></content></entry>
			<entry><id>urn:2</id><title>Vec&lt;T&gt;</title></entry></feed>`: {
			{ID: "urn:1", Title: "It’s here", URL: "https://example.com/blog/post", Summary: "One Two", Published: noon},
			{ID: "urn:2", Title: "Vec<T>"},
		},
	} {
		if diff := cmp.Diff(want, entriesOf(t, "application/xml", body)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestEntriesWithoutIdsStayApartAndKeepTheirs(t *testing.T) {
	const link = "<link>https://example.com/status</link>"
	items := "<item><title>Up</title>" + link + "</item><item><title>Down</title>" + link + "</item><item><description>Note</description></item>"
	before, after := entriesOf(t, "", rss(items)), entriesOf(t, "", rss("<item><title>New</title></item>"+items))
	if len(before) != 3 || len(after) != 4 || !cmp.Equal(before, after[1:]) {
		t.Errorf("got %+v, and then %+v", before, after)
	}
}

func TestFeedsInOtherEncodings(t *testing.T) {
	titled := func(title string) string { return rss("<item><title>" + title + "</title></item>") }
	declared := func(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` }
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declared("UTF-16") + titled("Да"))
	for _, test := range [][2]string{
		{"text/xml", declared("windows-1251") + titled("\xc4\xe0")},
		{"text/xml; charset=windows-1251", titled("\xc4\xe0")},
		{"text/xml; charset=windows-1251", declared("windows-1251") + titled("\xc4\xe0")},
		{"text/xml", "\uFEFF\r\n" + declared("utf-8") + titled("Да")},
		{"text/xml", wide},
	} {
		if got := entriesOf(t, test[0], test[1]); len(got) != 1 || got[0].Title != "Да" {
			t.Errorf("%q: got %+v", test, got)
		}
	}
}

func TestFeedPastALimitIsRefused(t *testing.T) {
	for want, body := range map[string]string{
		"256 elements":  `<rss xmlns:x="x"><channel><item>` + "\x0b" + strings.Repeat("<x:a>", 100_000),
		"4 KB":          "<feed>" + strings.Repeat(`<a xml:base="`+strings.Repeat("a/", 100)+`">`, 100),
		"10000 entries": rss(strings.Repeat("<item/>", maxEntries+1)),
	} {
		_, err := loopback(t).Request(t.Context(), engine.WebRequest{Method: "GET", URL: serve(t, answering("", body)), Feed: true}, nil)
		wantFailure(t, err, engine.FailInvalid, false, want)
	}
}
