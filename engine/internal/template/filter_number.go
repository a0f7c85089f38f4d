package template

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/bobbin/bobbin/engine/internal/value"
)

func absolute(_ *run, v any, _ []any) any {
	number := toNumber(v)
	if math.Signbit(toFloat(number)) {
		return negate(number)
	}
	return number
}

func floatOrDefault(r *run, v any, args []any) any {
	number, ok := r.readFloat(v)
	if !ok {
		return args[0]
	}
	if math.IsNaN(number) || math.IsInf(number, 0) {
		fail("float needs a finite number")
	}
	return number
}

func wholeOrDefault(r *run, v any, args []any) any {
	if whole, ok := asNumber(v).(int64); ok {
		return whole
	}
	if text, ok := v.(string); ok {
		whole, err := parseWhole(r.numeral(text), toWhole(args[1]))
		if errors.Is(err, strconv.ErrRange) {
			panic(errTooLarge)
		}
		if err == nil {
			return whole
		}
	}
	number, ok := r.readFloat(v)
	if !ok || math.IsNaN(number) || math.IsInf(number, 0) {
		return args[0]
	}
	whole, fits := value.Whole(math.Trunc(number))
	if !fits {
		panic(errTooLarge)
	}
	return whole
}

// readFloat reads a number, or text that spells one in decimal.
func (r *run) readFloat(v any) (float64, bool) {
	text, isText := v.(string)
	if !isText {
		return value.Float(asNumber(v))
	}
	number, err := strconv.ParseFloat(r.numeral(text), 64)
	return number, !errors.Is(err, strconv.ErrSyntax) && !strings.ContainsAny(text, "xX")
}

// numeral drops outer space, and writes the digits of every script as 0 to 9.
func (r *run) numeral(text string) string {
	r.spendEach(len(text), itemCost)
	return strings.Map(func(character rune) rune {
		if !unicode.IsDigit(character) {
			return character
		}
		zero := character
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (character-zero)%10
	}, strings.TrimFunc(text, isSpace))
}

var (
	basePrefixes  = map[string]int64{"0b": 2, "0o": 8, "0x": 16}
	groupedDigits = regexp.MustCompile(`^[0-9a-z]+(_[0-9a-z]+)*$`)
)

// parseWhole reads a sign, the base's optional prefix, and digits that single
// underscores may group. Base 0 is the prefix's, or 10 with no leading zero. The
// error is strconv.ErrRange only for a well-formed number.
func parseWhole(text string, base int64) (int64, error) {
	digits := strings.TrimLeft(text, "+-")
	sign := text[:len(text)-len(digits)]
	digits = strings.ToLower(digits)
	if named, ok := basePrefixes[prefix(digits, 2)]; ok && (base == 0 || base == named) {
		base, digits = named, strings.TrimPrefix(digits[2:], "_")
	}
	leadingZero := base == 0 && strings.HasPrefix(digits, "0") && strings.Trim(digits, "0_") != ""
	base = cmp.Or(base, 10)
	if leadingZero || !isASCII(text) || base < 2 || base > 36 || !groupedDigits.MatchString(digits) ||
		strings.Trim(digits, "_0123456789abcdefghijklmnopqrstuvwxyz"[:1+base]) != "" {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseInt(sign+strings.ReplaceAll(digits, "_", ""), int(base), 64)
}

// maxPrecision is more decimal places, either way, than any float64 has.
const maxPrecision = 400

func round(_ *run, v any, args []any) any {
	number := toNumber(v)
	precision := max(-maxPrecision, min(wholeOr(args[0], 0), maxPrecision))
	switch args[1] {
	case "common":
		return roundToEven(number, precision)
	case "ceil":
		return roundBy(math.Ceil, number, precision)
	case "floor":
		return roundBy(math.Floor, number, precision)
	}
	panic(failure(`round's method must be "common", "ceil" or "floor"`))
}

func roundBy(direction func(float64) float64, number any, precision int64) float64 {
	if is[int64](number) && precision >= 0 {
		return toFloat(number)
	}
	scale := math.Pow10(int(precision))
	rounded := finite(direction(toFloat(number)*scale) / scale)
	if rounded == 0 {
		return 0 // never the negative zero
	}
	return rounded
}

// roundToEven works on the number's exact value, so 2.675, which is stored as a
// little less, gives 2.67. A whole number stays one.
func roundToEven(number any, precision int64) any {
	scale := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(max(precision, -precision)), nil))
	if precision < 0 {
		scale.Inv(scale)
	}
	scaled := new(big.Rat).Mul(exact(number), scale)
	nearest, rest := new(big.Int).DivMod(scaled.Num(), scaled.Denom(), new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(scaled.Denom()); half > 0 || half == 0 && nearest.Bit(0) == 1 {
		nearest.Add(nearest, big.NewInt(1))
	}
	rounded := scaled.Quo(scaled.SetInt(nearest), scale)
	if is[float64](number) {
		approximate, _ := rounded.Float64()
		return math.Copysign(finite(approximate), toFloat(number))
	}
	if !rounded.Num().IsInt64() {
		panic(errTooLarge)
	}
	return rounded.Num().Int64()
}
