package steps

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/engine/internal/value"
	"github.com/bobbin/bobbin/engine/source"
)

// columnUse finds where a template names a column: after a row or in a filter.
var columnUse = regexp.MustCompile(`(?:\bitem|[\])])\.(\w+)|(?:\bitem\[|\]\[|\)\[|selectattr\(|attribute *=) *["']([^"']+)["']`)

// checkColumns warns where a template spells a table's column in another letter case than the
// file does, since that would read as empty.
func (l *loader) checkColumns() {
	// tables holds the first row of the table that each for_each goes through.
	tables := map[*draft]*value.Object{}
	type use struct {
		in  source.Node
		row *value.Object
	}
	seen := map[use]bool{}
	for _, ref := range l.references {
		var row *value.Object
		if ref.Path[0] == itemName {
			row = tables[ref.level.offering(itemName)]
		} else if ref.Path[0] == dataName && len(ref.Path) == 2 {
			if rows, _ := l.data.At(ref.Path[1]).([]any); len(rows) > 0 {
				row, _ = rows[0].(*value.Object)
			}
			if ref.from.inner != nil && ref.level == ref.from.within {
				tables[ref.from] = row
			}
		}
		if row != nil && !seen[use{ref.in, row}] {
			seen[use{ref.in, row}] = true
			checkColumnsIn(ref.in, row.Keys())
		}
	}
}

func checkColumnsIn(template source.Node, columns []string) {
	for _, match := range columnUse.FindAllStringSubmatch(template.Text(), -1) {
		name := match[1] + match[2]
		meant := slices.IndexFunc(columns, func(column string) bool { return strings.EqualFold(column, name) })
		if meant >= 0 && !slices.Contains(columns, name) {
			template.Warnf("the table has no column %q; its file spells it %q", name, columns[meant])
		}
	}
}
