package hint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/engine/internal/hint"
)

func TestUnknown(t *testing.T) {
	kinds := []string{"reply", "router", "set"}
	for _, c := range []struct {
		name  string
		known []string
		want  string
	}{
		{"replay", kinds, `unknown kind "replay"; did you mean "reply"?`},
		{"email", kinds, `unknown kind "email"; expected reply, router or set`},
		{"email", kinds[:2], `unknown kind "email"; expected reply or router`},
		{"email", kinds[:1], `unknown kind "email"; expected reply`},
		{"a\nb", nil, `unknown kind "a\nb"; there are none`},
		{"email", slices.Repeat([]string{"x"}, 32), `unknown kind "email"; expected ` + strings.Repeat("x, ", 29) + "x or one of 2 more"},
	} {
		if got := hint.Unknown("kind", c.name, c.known); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestNearest(t *testing.T) {
	long := strings.Repeat("a", 81)
	known := []string{"set", "get", "length", "max_iterations", "x", long}
	for name, want := range map[string]string{
		"SET":          "set",
		"bet":          "set", // the first of two that are as near
		"gett":         "get",
		"lengt":        "length",
		"maxIteration": "max_iterations",
		"y":            "",
		"":             "",
		"width":        "",
		long + "a":     "",
	} {
		if got, ok := hint.Nearest(name, known); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %t; want %q", name, got, ok, want)
		}
	}
}

func TestQuoteShortensByCharacters(t *testing.T) {
	most := strings.Repeat("é", 80)
	for text, want := range map[string]string{most: `"` + most + `"`, most + "é": `"` + most + `…"`} {
		if got := hint.Quote(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
