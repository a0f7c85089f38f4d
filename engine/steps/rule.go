package steps

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

const (
	maxRuleDepth = 3
	maxPattern   = 500
	// maxSearched is how many characters of the left side a pattern sees.
	maxSearched = 10_000
	// maxRecorded is how many characters of each side the step's record keeps.
	maxRecorded = 200
)

// rule is a comparison, or a group of rules.
type rule interface{ holds(t *trial) bool }

// trial is one evaluation of a step's rules.
type trial struct {
	renderer
	// tested lists each comparison that was made.
	tested []any
}

// group is all or any of its rules. It stops at the first that decides it.
type group struct {
	all   bool
	rules []rule
}

func (g group) holds(t *trial) bool {
	for _, r := range g.rules {
		if r.holds(t) != g.all {
			return !g.all
		}
	}
	return g.all
}

type comparison struct {
	op          string
	left, right operand
	test        func(left, right any) bool
}

func (c comparison) holds(t *trial) bool {
	left, right := t.value(c.left), t.value(c.right)
	if _, isList := asList(right); takesList(c.op) && !isList && !isEmpty(right) {
		t.note(fmt.Errorf("%s needs a list on its right, not %s", c.op, value.Describe(right)))
	}
	result := t.err == nil && c.test(left, right)
	t.tested = append(t.tested, value.NewObject().
		Set("left", head(value.Text(left), maxRecorded)).Set("op", c.op).
		Set("right", head(value.Text(right), maxRecorded)).Set("result", result))
	return result
}

func takesList(op string) bool { return op == "in" || op == "not_in" }

// head returns the first characters of text.
func head(text string, count int) string {
	for offset := range text {
		if count--; count < 0 {
			return text[:offset]
		}
	}
	return text
}

// ruleLoader loads the rules of one step, and counts their comparisons.
type ruleLoader struct {
	*loader
	count int
}

func (l *ruleLoader) load(node source.Node, depth int) rule {
	node = node.Called("a rule")
	open := node.OpenFields()
	for _, word := range []string{"all", "any"} {
		if open.Get(word).Written() {
			return l.group(node.Fields(word).Require(word), word == "all", depth+1)
		}
	}
	if !node.IsMap() {
		return group{}
	}
	l.count++
	return l.comparison(node.Fields("left", "op", "right", "all", "any"))
}

func (l *ruleLoader) group(node source.Node, all bool, depth int) rule {
	g := group{all: all}
	if depth > maxRuleDepth {
		node.Key().Errorf("all and any nest at most %d deep", maxRuleDepth)
		return g
	}
	for _, item := range node.ListOf(1, maxRules) {
		if !item.Present() {
			item.Errorf("a rule must not be empty")
		}
		g.rules = append(g.rules, l.load(item, depth))
	}
	return g
}

func (l *ruleLoader) comparison(fields source.Fields) rule {
	c := comparison{
		op:    fields.Require("op").OneOf("operator", append(slices.Sorted(maps.Keys(operators)), "regex")...),
		left:  l.operand(fields.Require("left")),
		right: literal{},
	}
	c.test = operators[c.op]
	right := fields.Get("right")
	switch c.op {
	case "empty", "not_empty":
		forbid(fields, c.op+" looks only at the left side", "right")
	case "regex":
		pattern := loadPattern(fields.Require("right"))
		c.right = literal{right.Text()}
		c.test = func(left, _ any) bool { return pattern.MatchString(head(value.Text(left), maxSearched)) }
	default:
		if c.op != "" && !right.Written() {
			fields.Require("right")
		}
		c.right = l.operand(right)
		constant, known := c.right.constant()
		if _, isList := constant.([]any); takesList(c.op) && known && !isList && right.Written() {
			right.Errorf("%s needs a list on its right, not %s", c.op, value.Describe(constant))
		}
	}
	return c
}

// unsupported finds Unicode classes and fuzzy matching such as {e<=1}, stepping
// over other escapes. Go would take the first and misread the second.
var unsupported = regexp.MustCompile(`\\[^pP]|(\\[pP]|\{(?:\d*<=?)?[deis](?:<=?\d+)?(?:,[^{}]*)?\})`)

func loadPattern(node source.Node) *regexp.Regexp {
	written := node.TextUpTo(maxPattern)
	if len(written) > 4*maxPattern {
		return nil
	}
	if strings.Contains(written, "{{") || strings.Contains(written, "{%") {
		node.Errorf("a regular expression must be written out, not a template")
		return nil
	}
	for _, match := range unsupported.FindAllStringSubmatchIndex(written, -1) {
		if match[2] >= 0 {
			node.ErrorWithin(match[2], `\p{...} classes and fuzzy matching are not supported; use character ranges such as [a-z]`)
			return nil
		}
	}
	pattern, err := regexp.Compile(written)
	if problem, ok := errors.AsType[*syntax.Error](err); ok {
		node.Errorf("invalid regular expression: %s in `%s`", problem.Code, problem.Expr)
	}
	return pattern
}
