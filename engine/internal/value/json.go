package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// MaxDepth is how deeply lists and objects may nest in JSON from outside.
const MaxDepth = 100

// FromJSON reads exactly one JSON value, keeping the order of its keys and the
// precision of its whole numbers.
func FromJSON(text string) (any, error) {
	return fromJSON(text, MaxDepth)
}

func fromJSON(text string, depth int) (any, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	v, err := decode(decoder, depth)
	if errors.Is(err, io.EOF) {
		return nil, io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the value")
	}
	return v, nil
}

func decode(decoder *json.Decoder, depth int) (any, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Number:
		number, ok := ParseNumber(string(token))
		if !ok {
			return nil, errors.New("a number is too large")
		}
		return number, nil
	case json.Delim:
		if depth == 0 {
			return nil, fmt.Errorf("nested more than %d deep", MaxDepth)
		}
		if token == '[' {
			return decodeList(decoder, depth-1)
		}
		return decodeObject(decoder, depth-1)
	default:
		return token, nil
	}
}

func decodeList(decoder *json.Decoder, depth int) (any, error) {
	list := []any{}
	for decoder.More() {
		item, err := decode(decoder, depth)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := decoder.Token()
	return list, err
}

func decodeObject(decoder *json.Decoder, depth int) (any, error) {
	object := NewObject()
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		item, err := decode(decoder, depth)
		if err != nil {
			return nil, err
		}
		object.Set(fmt.Sprint(key), item)
	}
	_, err := decoder.Token()
	return object, err
}

// Depth is how deeply lists and objects nest in the value.
func Depth(v any) int {
	deepest := 0
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			deepest = max(deepest, Depth(item))
		}
	case *Object:
		for _, item := range v.All() {
			deepest = max(deepest, Depth(item))
		}
	default:
		return 0
	}
	return deepest + 1
}

// Size measures a value in bytes, roughly as compact JSON but counting text
// without its escapes. It stops counting once the size is past limit.
func Size(v any, limit int) int {
	size := 2
	switch v := v.(type) {
	case string:
		return len(v)
	case []any:
		for _, item := range v {
			if size += 1 + Size(item, limit-size); size > limit {
				break
			}
		}
	case *Object:
		for key, item := range v.All() {
			if size += len(key) + 2 + Size(item, limit-size); size > limit {
				break
			}
		}
	default:
		return len(Text(v))
	}
	return size
}

// JSON writes a value with no space between its parts.
func JSON(v any) string { return string(appendJSON(nil, v, compact)) }

// MarshalJSON writes the entries in order.
func (o *Object) MarshalJSON() ([]byte, error) {
	return appendJSON(nil, o, compact), nil
}

// UnmarshalJSON reads back what MarshalJSON wrote.
func (o *Object) UnmarshalJSON(data []byte) error {
	v, err := fromJSON(string(data), math.MaxInt)
	if err != nil {
		return err
	}
	object, ok := v.(*Object)
	if !ok {
		return fmt.Errorf("expected an object, got %s", Describe(v))
	}
	*o = *object
	return nil
}

type separators struct{ item, key string }

var (
	compact  = separators{",", ":"}
	readable = separators{", ", ": "}
)

func appendJSON(out []byte, v any, between separators) []byte {
	switch v := v.(type) {
	case bool:
		return strconv.AppendBool(out, v)
	case int64:
		return strconv.AppendInt(out, v, 10)
	case float64:
		return appendFloat(out, v)
	case string:
		return appendString(out, v)
	case []any:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, between.item...)
			}
			out = appendJSON(out, item, between)
		}
		return append(out, ']')
	case *Object:
		out = append(out, '{')
		for i, key := range v.Keys() {
			if i > 0 {
				out = append(out, between.item...)
			}
			out = append(appendString(out, key), between.key...)
			out = appendJSON(out, v.At(key), between)
		}
		return append(out, '}')
	default:
		return append(out, "null"...)
	}
}

func appendFloat(out []byte, number float64) []byte {
	size := math.Abs(number)
	switch {
	case size == 0:
		return append(out, '0')
	case size < 1e-4 || size >= 1e21:
		return strconv.AppendFloat(out, number, 'e', -1, 64)
	default:
		return strconv.AppendFloat(out, number, 'f', -1, 64)
	}
}

// appendString quotes text and, unlike encoding/json, leaves <, > and & readable.
func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r < ' ':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = append(out, string(r)...)
		}
	}
	return append(out, '"')
}
