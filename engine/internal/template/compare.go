package template

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine/internal/value"
)

// comparisons is `a < b <= c`, which means `a < b and b <= c`.
type comparisons struct {
	first expression
	rest  []comparison
}

type comparison struct {
	operator string
	right    expression
}

func (c comparisons) eval(r *run) any {
	left := c.first.eval(r)
	for _, next := range c.rest {
		right := next.right.eval(r)
		if !r.compare(left, next.operator, right) {
			return false
		}
		left = right
	}
	return true
}

func (r *run) compare(left any, operator string, right any) bool {
	switch operator {
	case "==":
		return r.equal(left, right)
	case "!=":
		return !r.equal(left, right)
	case "<":
		return r.order(left, right) < 0
	case "<=":
		return r.order(left, right) <= 0
	case ">":
		return r.order(left, right) > 0
	case ">=":
		return r.order(left, right) >= 0
	case "in":
		return r.contains(right, left)
	default:
		return !r.contains(right, left)
	}
}

func (r *run) equal(a, b any) bool {
	r.spend(itemCost)
	switch a := a.(type) {
	case nil, undefined:
		return a == b
	case string:
		b, ok := b.(string)
		r.spend(min(len(a), len(b)))
		return ok && a == b
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, r.equal)
	case *value.Object:
		b, ok := b.(*value.Object)
		return ok && r.equalObjects(a, b)
	default:
		order, ok := orderNumbers(a, b)
		return ok && order == 0
	}
}

func (r *run) equalObjects(a, b *value.Object) bool {
	if a.Len() != b.Len() {
		return false
	}
	for key, mine := range a.All() {
		r.spend(len(key))
		if theirs, ok := b.Get(key); !ok || !r.equal(mine, theirs) {
			return false
		}
	}
	return true
}

// order ranks two numbers, two texts by code point, or two lists by their first
// difference.
func (r *run) order(a, b any) int {
	switch a := a.(type) {
	case string:
		if b, ok := b.(string); ok {
			r.spend(min(len(a), len(b)))
			return strings.Compare(a, b)
		}
	case []any:
		if b, ok := b.([]any); ok {
			return slices.CompareFunc(a, b, r.orderItems)
		}
	}
	order, ok := orderNumbers(a, b)
	if !ok {
		fail("cannot compare %s with %s", describe(a), describe(b))
	}
	return order
}

// orderItems lets equal items pass even if they have no order, as two nulls have not.
func (r *run) orderItems(a, b any) int {
	if r.equal(a, b) {
		return 0
	}
	return r.order(a, b)
}

func orderNumbers(a, b any) (int, bool) {
	a, b = asNumber(a), asNumber(b)
	if a == nil || b == nil {
		return 0, false
	}
	x, y := toFloat(a), toFloat(b)
	if x != y || x > -exactFloats && x < exactFloats {
		return cmp.Compare(x, y), true
	}
	return exact(a).Cmp(exact(b)), true
}

// exactFloats is where a float64 stops telling neighbouring whole numbers apart.
const exactFloats = 1 << 53

func exact(number any) *big.Rat {
	if whole, ok := number.(int64); ok {
		return new(big.Rat).SetInt64(whole)
	}
	return new(big.Rat).SetFloat64(toFloat(number))
}

func (r *run) contains(whole, sought any) bool {
	switch whole := whole.(type) {
	case nil, undefined:
		return false
	case []any:
		return slices.ContainsFunc(whole, func(item any) bool { return r.equal(item, sought) })
	case *value.Object:
		key, isKey := r.key(sought)
		_, found := whole.Get(key)
		return isKey && found
	case string:
		if is[string](sought) {
			return strings.Contains(r.text(whole), r.text(sought))
		}
	}
	fail("cannot look for %s in %s", describe(sought), describe(whole))
	return false
}
