package template

import "github.com/bobbin/bobbin/engine/internal/hint"

// part is a piece of a template that writes text.
type part interface{ render(r *run) }

type body []part

func (b body) render(r *run) {
	for _, part := range b {
		part.render(r)
	}
}

// sole returns the expression of a body that is one {{ }} and space, or nil.
func (b body) sole() expression {
	printed, _ := b.only().(output)
	return printed.expression
}

// only returns the part of a body that has nothing else but space, or nil.
func (b body) only() part {
	var only part
	for _, part := range b {
		if text, ok := part.(verbatim); ok && isBlank(string(text)) {
			continue
		}
		if only != nil {
			return nil
		}
		only = part
	}
	return only
}

type verbatim string

func (v verbatim) render(r *run) { r.write(string(v)) }

// output is a {{ }}.
type output struct{ expression expression }

func (o output) render(r *run) { r.write(o.expression.eval(r)) }

// branches is an {% if %}. Its {% else %} is a branch whose condition is true.
type branches []branch

type branch struct {
	condition expression
	body      body
}

func (b branches) render(r *run) { b.chosen(r).render(r) }

func (b branches) chosen(r *run) body {
	for _, branch := range b {
		if truthy(branch.condition.eval(r)) {
			return branch.body
		}
	}
	return nil
}

var forbiddenTags = map[string]string{
	"for":     "loops are not allowed; use the map and join filters",
	"set":     "{% set %} is not allowed; use a set step",
	"with":    "{% with %} is not allowed; use a set step",
	"macro":   "macros are not allowed" + onlyConditions,
	"call":    "macro calls are not allowed" + onlyConditions,
	"include": "includes are not allowed" + onlyConditions,
	"import":  "imports are not allowed" + onlyConditions,
	"from":    "imports are not allowed" + onlyConditions,
	"extends": "inheritance is not allowed" + onlyConditions,
	"block":   "inheritance is not allowed" + onlyConditions,
}

const onlyConditions = "; the only blocks are {% if %} and {% raw %}"

func (p *parser) template() body {
	parsed := p.body()
	if p.accept("{%") {
		p.peek().refuse("{%% %s %%} has no {%% if %%} to belong to", p.peek().text)
	}
	return parsed
}

// body reads up to the end, or to a tag that continues or closes an {% if %}.
func (p *parser) body() body {
	var parsed body
	for {
		switch next := p.peek(); {
		case next.kind == tokenEnd, next.is("{%") && p.peekSecond().is("elif", "else", "endif"):
			return parsed
		case next.kind == tokenData:
			parsed = append(parsed, verbatim(p.next().text))
		case p.accept("{{"):
			parsed = append(parsed, output{p.tuple("}}")})
		default:
			p.expect("{%")
			parsed = append(parsed, p.block())
		}
	}
}

func (p *parser) block() part {
	tag := p.name("if or raw")
	switch tag.text {
	case "if":
		return p.branches(tag)
	case "raw":
		return p.raw()
	case "endraw":
		tag.refuse("{%% endraw %%} has no {%% raw %%} to belong to")
	}
	if message, ok := forbiddenTags[tag.text]; ok {
		tag.refuse("%s", message)
	}
	panic(&Error{tag.offset, hint.Unknown("tag", tag.text, []string{"if", "elif", "else", "endif", "raw", "endraw"})})
}

func (p *parser) branches(opening token) branches {
	p.descend()
	defer p.ascend()
	var parsed branches
	for tag := opening; !tag.is("endif"); {
		var condition expression = literal{true}
		if !tag.is("else") {
			condition = p.expression()
		}
		p.accept(":")
		p.expect("%}")
		parsed = append(parsed, branch{condition, p.body()})
		if !p.accept("{%") {
			opening.refuse("this {%% if %%} is never closed; expected {%% endif %%}")
		}
		if tag.is("else") && !p.peek().is("endif") {
			p.unexpected("endif, since else comes last")
		}
		tag = p.next()
	}
	p.expect("%}")
	return parsed
}

func (p *parser) raw() (text verbatim) {
	p.expect("%}")
	if p.peek().kind == tokenData {
		text = verbatim(p.next().text)
	}
	p.expect("{%")
	p.expect("endraw")
	p.expect("%}")
	return text
}
