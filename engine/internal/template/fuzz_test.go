package template_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/bobbin/bobbin/engine/internal/template"
	"github.com/bobbin/bobbin/engine/internal/value"
)

func FuzzTemplate(f *testing.F) {
	all := readSamples(f)
	for _, cases := range all.Cases {
		for _, c := range cases {
			f.Add(c[0])
		}
	}
	for _, malformed := range []string{"{{ 0.é", "{{ 1.5.", "{{ 0.\xff }}", "{#-", "{%", "{% raw %}{% endraw", `{{ $"`, "{{ ( -%} ) }}"} {
		f.Add(malformed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := template.Parse(text)
		if err != nil {
			mistake, ok := errors.AsType[*template.Error](err)
			if !ok || mistake.Message == "" || mistake.Offset < 0 || mistake.Offset > len(text) {
				t.Fatalf("Parse gave %#v", err)
			}
			return
		}
		rendered, err := parsed.Text(onlyListed(t, text, parsed, all.Names.Get))
		if constant, ok := parsed.Constant(); ok && err == nil && constant != rendered {
			t.Fatalf("Constant gave %q, and Text %q", constant, rendered)
		}
		v, valueErr := parsed.Value(all.Names.Get, 256<<10)
		if err != nil || valueErr != nil || parsed.IsExpression() {
			return
		}
		if value.Text(v) != rendered {
			t.Fatalf("Value gave %q, and Text %q", v, rendered)
		}
	})
}

// onlyListed checks where a template's references are, and returns a scope that allows no other name.
func onlyListed(t *testing.T, text string, parsed *template.Template, scope template.Scope) template.Scope {
	listed := map[string]bool{}
	for _, reference := range parsed.References() {
		if listed[reference.Path[0]] = true; !strings.HasPrefix(text[reference.Offset:], reference.Path[0]) {
			t.Fatalf("%v is misplaced", reference)
		}
	}
	return func(name string) (any, bool) {
		if !listed[name] {
			t.Fatalf("it reads %q, which is not among its references", name)
		}
		return scope(name)
	}
}
