package markdown

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// largeTexts returns texts of about size bytes: one ordinary, the rest hostile.
func largeTexts(size int) map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	half := func(unit string) string { return strings.Repeat(unit, size/2/len(unit)) }
	var stairs strings.Builder
	for n := 1; stairs.Len() < size; n++ {
		stairs.WriteString("a" + strings.Repeat("`", n))
	}
	return map[string]string{
		"replies":     fill(strings.Join(replies, "\n\n") + "\n\n"),
		"one word":    fill("a"),
		"one cluster": fill("\u0301"),
		"flags":       fill("🇳🇴"),
		"space":       "a" + fill(" ") + "b",
		"blank lines": strings.Repeat("- ", 20) + "a" + fill("\n") + "b",
		"blank code":  "```\na" + fill("\n") + "b",
		"quotes":      fill(">"),
		"lists":       fill("- ") + "a",
		"items":       fill("1. a\n"),
		"fences":      fill("```\n"),
		"backticks":   stairs.String(),
		"emphasis":    half("*a ") + half("b_ "),
		"nested":      half("*a ") + half("b* "),
		"brackets":    half("[") + half("]"),
		"links":       fill("[a]("),
		"titles":      fill("[a](b '"),
		"addresses":   fill("www."),
		"wide table":  strings.Repeat("|a", size/8) + "\n" + strings.Repeat("|-", size/8) + "\n" + half("a\n"),
		"long header": strings.Repeat("|a", 495) + "\n" + strings.Repeat("|-", 495) + "\n" + fill("a\n"),
		"long label":  "|" + half("a") + "|\n|-|\n" + half("a\n"),
		"long table":  "|a|b|\n|-|-|\n" + fill("|*a*|b|\n"),
		"tables":      fill("|a|\n|-|\n\n"),
		"delimiters":  fill("|-|-\n|-\n"),
	}
}

func TestSplitAsksAndRepeatsLittle(t *testing.T) {
	const size = 32 << 10
	for name, src := range largeTexts(size) {
		judged := 0
		pieces := Split(src, func(piece string) bool {
			judged += len(piece)
			return len(piece) <= 2000
		})
		if written := len(strings.Join(pieces, "")); judged > 40*size || written > 2*size {
			t.Errorf("%s: %d bytes were judged and %d written for %d", name, judged, written, len(src))
		}
	}
}

func benchmark(b *testing.B, run func(string)) {
	texts := largeTexts(256 << 10)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(texts[name])))
			for b.Loop() {
				run(texts[name])
			}
		})
	}
}

func BenchmarkSplit(b *testing.B) { benchmark(b, func(src string) { Split(src, within(2000)) }) }

func BenchmarkSplitPlain(b *testing.B) {
	benchmark(b, func(src string) { SplitPlain(src, within(2000)) })
}

func BenchmarkHeal(b *testing.B) { benchmark(b, func(src string) { Heal(src) }) }
