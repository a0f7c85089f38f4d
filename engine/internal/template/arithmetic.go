package template

import (
	"math"
	"slices"

	"github.com/bobbin/bobbin/engine/internal/value"
)

const errTooLarge failure = "a number is too large"

// asNumber gives an int64 or a float64, or nil if v is not a number. As in
// Jinja, true and false count as 1 and 0.
func asNumber(v any) any {
	switch v {
	case true:
		return int64(1)
	case false:
		return int64(0)
	}
	if is[int64](v) || is[float64](v) {
		return v
	}
	return nil
}

func toNumber(v any) any {
	number := asNumber(v)
	if number == nil {
		panic(mismatch{"a number", v})
	}
	return number
}

func toFloat(v any) float64 {
	number, _ := value.Float(toNumber(v))
	return number
}

func toWhole(v any) int64 {
	whole, ok := value.Whole(asNumber(v))
	if !ok {
		panic(mismatch{"a whole number", v})
	}
	return whole
}

// wholeOr reads an optional argument, which is nil when it is left out.
func wholeOr(v any, omitted int64) int64 {
	if v == nil {
		return omitted
	}
	return toWhole(v)
}

func finite(number float64) float64 {
	if math.IsInf(number, 0) || math.IsNaN(number) {
		panic(errTooLarge)
	}
	return number
}

// term is `+ right` or `- right`.
type term struct {
	subtract bool
	right    expression
}

func (t term) apply(r *run, left any) any {
	right := t.right.eval(r)
	if a, b := asNumber(left), asNumber(right); a != nil && b != nil {
		return t.calculate(a, b)
	}
	if t.subtract {
		fail("cannot subtract %s from %s", describe(right), describe(left))
	}
	switch {
	case is[string](left) && is[string](right):
		return r.text(left) + r.text(right)
	case is[[]any](left) && is[[]any](right):
		return append(slices.Clip(r.items(left)), r.items(right)...)
	}
	fail("cannot add %s and %s", describe(left), describe(right))
	return nil
}

func (t term) calculate(left, right any) any {
	a, wholeLeft := left.(int64)
	b, wholeRight := right.(int64)
	switch whole := wholeLeft && wholeRight; {
	case !whole && t.subtract:
		return finite(toFloat(left) - toFloat(right))
	case !whole:
		return finite(toFloat(left) + toFloat(right))
	case t.subtract && (a-b < a) == (b > 0):
		return a - b
	case !t.subtract && (a+b > a) == (b > 0):
		return a + b
	}
	panic(errTooLarge)
}

// sign is a leading + or -.
type sign struct{ negative bool }

func (s sign) apply(_ *run, v any) any {
	defer blame("a leading + or -")
	if s.negative {
		return negate(toNumber(v))
	}
	return toNumber(v)
}

func negate(number any) any {
	whole, ok := number.(int64)
	if !ok {
		return -toFloat(number)
	}
	if whole == math.MinInt64 {
		panic(errTooLarge)
	}
	return -whole
}
