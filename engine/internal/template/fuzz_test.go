package template_test

import (
	"errors"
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
		rendered, err := parsed.Text(all.Names.Get)
		v, valueErr := parsed.Value(all.Names.Get)
		if err != nil || valueErr != nil || parsed.IsExpression() {
			return
		}
		if value.Text(v) != rendered {
			t.Fatalf("Value gave %q, and Text %q", v, rendered)
		}
	})
}
