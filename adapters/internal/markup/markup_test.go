package markup

import "testing"

func TestHTML(t *testing.T) {
	const outward = `" target="_blank" rel="noreferrer">`
	for source, want := range map[string]string{
		"**a** `<b>`\nc":                     "<strong>a</strong> <code>&lt;b&gt;</code><br>\nc",
		"<script>alert(1)</script>":          "&lt;script&gt;alert(1)&lt;/script&gt;",
		"a <img src=x onerror=y> b":          "a &lt;img src=x onerror=y&gt; b",
		"[a *b*](javascript:alert(1))":       "a <em>b</em>",
		"[a](javascript&#58;alert(1))":       "a",
		"<javascript:alert(1)>":              "javascript:alert(1)",
		"[a](/console/signout)":              "a",
		"[](<x\"y>)":                         "x&quot;y",
		"![a](data:image/png;base64,AA)":     "a",
		"![chart](https://example.com/a)":    `<a href="https://example.com/a` + outward + "chart</a>",
		"[a](https://example.com/\"b \"c\")": `<a href="https://example.com/%22b` + outward + "a</a>",
		"a@example.com":                      `<a href="mailto:a@example.com` + outward + "a@example.com</a>",
	} {
		if got, want := HTML(source), "<p>"+want+"</p>\n"; got != want {
			t.Errorf("%q gave %q, want %q", source, got, want)
		}
	}
}
