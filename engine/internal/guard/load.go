package guard

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/bobbin/bobbin/engine"
	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/internal/pattern"
	"github.com/bobbin/bobbin/engine/source"
)

const (
	maxRules = 50
	// maxProse bounds a policy and the refusal.
	maxProse = 2000

	inputRefusal  = "Sorry, I can't help with that message."
	outputRefusal = "Sorry, I can't share that reply."
)

var ruleKeys = []string{"deny", "max_chars", "pii", "policy"}

// Load reads a "guardrails" map, which may be absent, and reports every problem to
// its file. The result may be used only if the file has no errors.
func Load(node source.Node) Guardrails {
	fields := node.Fields("input", "output", "refusal")
	refusal := prose(fields.Get("refusal"))
	return Guardrails{
		Input:  loadRules(fields.Get("input"), cmp.Or(refusal, inputRefusal)),
		Output: loadRules(fields.Get("output"), cmp.Or(refusal, outputRefusal)),
	}
}

func loadRules(node source.Node, refusal string) *Rules {
	items := node.ListOf(0, maxRules)
	if len(items) == 0 {
		return nil
	}
	rules := &Rules{refusal: refusal}
	for _, item := range items {
		rules.add(item.Called("a guardrail rule"))
	}
	return rules
}

func (r *Rules) add(rule source.Node) {
	clean := rule.Checkpoint()
	fields := rule.Fields(append([]string{"action"}, ruleKeys...)...)
	keys := slices.DeleteFunc(slices.Clone(ruleKeys), func(key string) bool { return !fields.Get(key).Written() })
	if len(keys) != 1 {
		if clean() {
			rule.Errorf("a guardrail rule has exactly one of %s", hint.Or(ruleKeys))
		}
		return
	}
	setting, action := fields.Require(keys[0]), fields.Get("action")
	if keys[0] != "pii" && action.Present() {
		action.Key().Errorf(`only a pii rule has an "action"; a %s rule always refuses`, keys[0])
	}
	switch keys[0] {
	case "deny":
		r.deny = append(r.deny, loadPattern(setting))
	case "max_chars":
		most := setting.Int(1, engine.MaxOutput, engine.MaxOutput)
		r.maxChars = min(cmp.Or(r.maxChars, most), most)
	case "policy":
		r.policies = append(r.policies, prose(setting))
	case "pii":
		if kinds := loadKinds(setting); action.OneOf("action", "redact", "refuse") == "refuse" {
			r.refuse = append(r.refuse, kinds...)
		} else {
			r.redact = append(r.redact, kinds...)
		}
	}
}

func loadKinds(node source.Node) []string {
	clean := node.Checkpoint()
	var kinds []string
	for _, item := range node.Words() {
		kinds = append(kinds, item.OneOf("kind of personal data", personalKinds...))
	}
	if node.Present() && len(kinds) == 0 && clean() {
		node.Errorf(`"pii" must name at least one of %s`, hint.Or(personalKinds))
	}
	return kinds
}

func prose(node source.Node) string {
	clean := node.Checkpoint()
	if node.TextUpTo(maxProse); !clean() {
		return ""
	}
	return node.Word()
}

func loadPattern(node source.Node) func() *regexp.Regexp {
	clean := node.Checkpoint()
	written := node.TextUpTo(pattern.MaxLength)
	if clean() && node.Word() != "" {
		pattern.Check(node, "")
	}
	return pattern.Lazy(written)
}
