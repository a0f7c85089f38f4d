package datafile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bobbin/bobbin/engine/internal/hint"
	"github.com/bobbin/bobbin/engine/internal/value"
)

const maxColumns = 200

// row is a line of cells that are not all empty.
type row struct {
	line  int
	cells []string
}

// sheet is a text as one separator splits it: its rows, up to the first error.
type sheet struct {
	rows []row
	err  error
}

var (
	separatorLine = regexp.MustCompile(`^(?i)"?sep=([^"\n\x{FFFD}])"?[,;\t ]*(?:\n|$)`)
	// leadingGap matches the empty rows above the header, whichever separator they have.
	leadingGap = regexp.MustCompile(`^(?:[,;\t "]*\n)*`)
)

// readCSV returns a list with an object for each row below the header. Cells stay text.
func readCSV(text string) (any, error) {
	separators := []rune{',', ';', '\t'}
	if match := separatorLine.FindStringSubmatch(text); match != nil {
		declared, _ := utf8.DecodeRuneInString(match[1])
		separators, text = []rune{declared}, "\n"+text[len(match[0]):]
	}
	gap := leadingGap.FindString(text)
	text = strings.Repeat("\n", strings.Count(gap, "\n")) + text[len(gap):]

	var sheets []sheet
	for _, separator := range separators {
		sheets = append(sheets, split(text, separator))
	}
	chosen, err := choose(sheets)
	if err = cmp.Or(err, chosen.err); err != nil {
		return nil, err
	}
	if len(chosen.rows) == 0 {
		return nil, errEmpty
	}
	return objects(chosen.rows[0], chosen.rows[1:])
}

func split(text string, separator rune) sheet {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t' && separator != ' '
	var s sheet
	for {
		cells, err := reader.Read()
		if err != nil {
			s.err = explain(err)
			return s
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			line, _ := reader.FieldPos(0)
			s.rows = append(s.rows, row{line, cells})
		}
	}
}

func explain(err error) error {
	switch parse, ok := errors.AsType[*csv.ParseError](err); {
	case errors.Is(err, io.EOF):
		return nil
	case !ok:
		return err
	case errors.Is(err, csv.ErrBareQuote):
		return fmt.Errorf("line %d has a quote inside a cell; put the cell in quotes, and write that quote twice", parse.Line)
	default:
		return fmt.Errorf("line %d opens a quote that does not close at the end of its cell", parse.StartLine)
	}
}

func (s sheet) width() int {
	if len(s.rows) == 0 {
		return 0
	}
	return len(s.rows[0].cells)
}

// even reports whether all of the text was read, into rows of one width.
func (s sheet) even() bool {
	return s.err == nil && !slices.ContainsFunc(s.rows, func(r row) bool { return len(r.cells) != s.width() })
}

// choose finds the separator that was meant: one that splits the header, and among several the
// one that splits every row alike. A single column needs one that splits nothing.
func choose(sheets []sheet) (sheet, error) {
	widest := slices.MaxFunc(sheets, func(a, b sheet) int { return cmp.Compare(a.width(), b.width()) })
	fitting := slices.DeleteFunc(sheets, func(s sheet) bool { return !s.even() || s.width() < min(widest.width(), 2) })
	switch {
	case len(fitting) == 0:
		return widest, nil
	case len(fitting) == 1 || widest.width() < 2:
		return fitting[0], nil
	default:
		return sheet{}, fmt.Errorf(`line %d could be split at more than one of comma, semicolon and tab; `+
			`say which in a first line such as "sep=;"`, widest.rows[0].line)
	}
}

func objects(header row, rows []row) (any, error) {
	var columns []int
	for i, name := range header.cells {
		switch {
		case name == "":
		case len(columns) == maxColumns:
			return nil, fmt.Errorf("line %d names more than the limit of %d columns", header.line, maxColumns)
		case slices.ContainsFunc(columns, func(earlier int) bool { return header.cells[earlier] == name }):
			return nil, fmt.Errorf("line %d names the column %s twice", header.line, hint.Quote(name))
		default:
			columns = append(columns, i)
		}
	}
	list, size := []any{}, 0
	for _, r := range rows {
		for i, cell := range r.cells {
			if cell != "" && (i >= len(header.cells) || header.cells[i] == "") {
				return nil, fmt.Errorf("line %d has text in column %d, which has no name in line %d; "+
					"name it, put quotes around a cell that holds the separator, or remove any title above the names", r.line, i+1, header.line)
			}
		}
		object := value.NewObject()
		for _, i := range columns {
			object.Set(header.cells[i], r.cell(i))
		}
		if size += value.Size(object, MaxValue); size > MaxValue {
			return nil, errTooLarge
		}
		list = append(list, object)
	}
	return list, nil
}

// cell is empty past the end of a short row.
func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}
