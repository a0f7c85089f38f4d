package template

import "strings"

// expression gives a value of package value, in which undefined may also stand
// at any depth.
type expression interface{ eval(r *run) any }

type reference Reference

func (ref *reference) eval(r *run) any {
	v, defined := r.scope(ref.Path[0])
	if !defined {
		return undefined{}
	}
	for _, key := range ref.Path[1:] {
		v = field(v, key)
	}
	return v
}

// chain hands a value from left to right through operators, reads, filters and
// tests, so that its length costs no stack.
type chain struct {
	first expression
	links []link
}

type link interface{ apply(r *run, v any) any }

func (c *chain) add(next link) { c.links = append(c.links, next) }

func (c chain) simplest() expression {
	if len(c.links) == 0 {
		return c.first
	}
	return c
}

func (c chain) eval(r *run) any {
	v := c.first.eval(r)
	for _, link := range c.links {
		v = link.apply(r, v)
	}
	return v
}

// logical is `or`, which stops at a true value, or `and`, which stops at a false one.
type logical struct {
	stopsAt bool
	right   expression
}

func (l logical) apply(r *run, left any) any {
	if truthy(left) == l.stopsAt {
		return left
	}
	return l.right.eval(r)
}

type negation struct{}

func (negation) apply(_ *run, v any) any { return !truthy(v) }

type conditional struct{ then, condition, otherwise expression }

func (c conditional) eval(r *run) any {
	if truthy(c.condition.eval(r)) {
		return c.then.eval(r)
	}
	return c.otherwise.eval(r)
}

// concatenation is `a ~ b ~ c`.
type concatenation []expression

func (c concatenation) eval(r *run) any {
	var joined strings.Builder
	for _, operand := range c {
		joined.WriteString(r.text(operand.eval(r)))
	}
	return joined.String()
}
