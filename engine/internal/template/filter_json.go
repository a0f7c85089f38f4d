package template

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/bobbin/bobbin/engine/internal/value"
)

const maxJSONText = 64 << 10

func fromJSON(r *run, v any, _ []any) any {
	text, ok := v.(string)
	if !ok {
		panic(mismatch{"text", v})
	}
	if len(text) > maxJSONText {
		fail("fromjson takes at most %d KiB of text", maxJSONText>>10)
	}
	r.spendEach(len(text), itemCost)
	parsed, err := value.FromJSON(text)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed || errors.Is(err, io.ErrUnexpectedEOF) {
		fail("fromjson was given text that is not valid JSON")
	}
	if err != nil {
		fail("fromjson cannot read this JSON: %v", err)
	}
	return parsed
}

func toJSON(r *run, v any, args []any) any {
	w := jsonWriter{run: r, multiline: args[0] != nil}
	if indent, ok := args[0].(string); ok {
		w.indent = indent
	} else {
		width := int(max(0, min(wholeOr(args[0], 0), maxWork)))
		r.spend(width)
		w.indent = strings.Repeat(" ", width)
	}
	w.value(v, 0)
	return w.out.String()
}

// jsonWriter writes JSON as Jinja does: keys sorted, and only ASCII that is safe
// inside HTML.
type jsonWriter struct {
	run       *run
	out       strings.Builder
	multiline bool
	indent    string
}

func (w *jsonWriter) write(text string) {
	w.run.spendEach(len(text), jsonCost)
	w.out.WriteString(text)
}

func (w *jsonWriter) value(v any, depth int) {
	switch v := v.(type) {
	case nil, undefined:
		w.write("null")
	case string:
		w.quote(v)
	case float64:
		w.write(floatJSON(v))
	case []any:
		w.enclose("[", "]", len(v), depth, func(i int) { w.value(v[i], depth+1) })
	case *value.Object:
		keys := slices.Sorted(slices.Values(v.Keys()))
		w.enclose("{", "}", len(keys), depth, func(i int) {
			w.quote(keys[i])
			w.write(": ")
			w.value(v.At(keys[i]), depth+1)
		})
	default:
		w.write(value.Text(v))
	}
}

func (w *jsonWriter) enclose(opening, closing string, count, depth int, item func(int)) {
	w.write(opening)
	for i := range count {
		if i > 0 {
			w.write(",")
		}
		if w.multiline {
			w.newLine(depth + 1)
		} else if i > 0 {
			w.write(" ")
		}
		item(i)
	}
	if w.multiline && count > 0 {
		w.newLine(depth)
	}
	w.write(closing)
}

func (w *jsonWriter) newLine(depth int) {
	w.run.spendEach(depth, len(w.indent)*jsonCost)
	w.write("\n")
	w.out.WriteString(strings.Repeat(w.indent, depth))
}

func (w *jsonWriter) quote(text string) {
	const escaped, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	w.write(`"`)
	for offset, r := range text {
		switch short := strings.IndexRune(escaped, r); {
		case short >= 0:
			w.write(`\` + letters[short:short+1])
		case r >= ' ' && r <= '~' && !strings.ContainsRune("<>&'", r):
			w.write(text[offset : offset+1])
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				w.write(fmt.Sprintf(`\u%04x`, unit))
			}
		}
	}
	w.write(`"`)
}

// floatJSON keeps a point or an exponent, so that the number reads back as a float.
func floatJSON(number float64) string {
	if size := math.Abs(number); size != 0 && size < 1e-4 || size >= 1e16 {
		return strconv.FormatFloat(number, 'e', -1, 64)
	}
	if number == math.Trunc(number) {
		return strconv.FormatFloat(number, 'f', 1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
