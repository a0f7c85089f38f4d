package template

import (
	"math"
	"reflect"
	"strings"
	"unicode"

	"github.com/bobbin/bobbin/engine/internal/value"
)

// tests holds what may follow `is`. Those named by a symbol are for selectattr.
var tests = map[string]function{
	"defined":   property(func(v any) bool { return !is[undefined](v) }),
	"undefined": property(is[undefined]),
	"none":      property(func(v any) bool { return v == nil }),
	"true":      property(func(v any) bool { return v == true }),
	"false":     property(func(v any) bool { return v == false }),
	"boolean":   property(is[bool]),
	"integer":   property(is[int64]),
	"float":     property(is[float64]),
	"number":    property(func(v any) bool { return asNumber(v) != nil }),
	"string":    property(is[string]),
	"mapping":   property(is[*value.Object]),
	"sequence":  property(hasItems),
	"iterable":  property(hasItems),
	"odd":       property(func(v any) bool { return math.Abs(remainder(v, int64(2))) == 1 }),
	"even":      property(func(v any) bool { return remainder(v, int64(2)) == 0 }),

	"lower":       define(onText(func(text string) bool { return onlyCase(text, isLower, isUpper) })),
	"upper":       define(onText(func(text string) bool { return onlyCase(text, isUpper, isLower) })),
	"divisibleby": define(divisibleBy, required("num")),
	"sameas":      define(sameAs, required("other")),

	"in": relation("in", "seq"),
	"==": relation("==", "other"), "eq": relation("==", "other"), "equalto": relation("==", "other"),
	"!=": relation("!=", "other"), "ne": relation("!=", "other"),
	"<": relation("<", "other"), "lt": relation("<", "other"), "lessthan": relation("<", "other"),
	">": relation(">", "other"), "gt": relation(">", "other"), "greaterthan": relation(">", "other"),
	"<=": relation("<=", "other"), "le": relation("<=", "other"),
	">=": relation(">=", "other"), "ge": relation(">=", "other"),
}

func property(holds func(any) bool) function {
	return define(func(_ *run, v any, _ []any) any { return holds(v) })
}

func relation(operator, parameter string) function {
	return define(func(r *run, v any, args []any) any { return r.compare(v, operator, args[0]) }, required(parameter))
}

// hasItems is true of undefined too, which Jinja reads as an empty sequence.
func hasItems(v any) bool { return v != nil && asNumber(v) == nil }

func divisibleBy(_ *run, v any, args []any) any { return remainder(v, args[0]) == 0 }

func remainder(dividend, divisor any) float64 {
	if toFloat(divisor) == 0 {
		fail("divisibleby cannot divide by 0")
	}
	if is[int64](dividend) && is[int64](divisor) {
		return float64(toWhole(dividend) % toWhole(divisor))
	}
	return math.Mod(toFloat(dividend), toFloat(divisor))
}

// sameAs is equality without conversion: 1 is neither true nor 1.0.
func sameAs(r *run, v any, args []any) any {
	return reflect.TypeOf(v) == reflect.TypeOf(args[0]) && r.equal(v, args[0])
}

func onlyCase(text string, wanted, other func(rune) bool) bool {
	return strings.ContainsFunc(text, wanted) && !strings.ContainsFunc(text, other) && !strings.ContainsFunc(text, unicode.IsTitle)
}

func isLower(r rune) bool { return unicode.IsLower(r) || unicode.Is(unicode.Other_Lowercase, r) }

func isUpper(r rune) bool { return unicode.IsUpper(r) || unicode.Is(unicode.Other_Uppercase, r) }
