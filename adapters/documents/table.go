package documents

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/bobbin/bobbin/bot/collections"
)

// sampleRows is how many rows say what a table's separator and width are.
const sampleRows = 50

// separatorHint is the line with which Excel names the separator.
var separatorHint = regexp.MustCompile(`\A(?i)sep=([,;|\t])\n`)

// readTable makes each row a text of its own, in which every value follows its header.
func readTable(content []byte) (document collections.Document, err error) {
	text, err := decode(content)
	if err != nil {
		return document, err
	}
	separators := ",;\t|"
	if hint := separatorHint.FindStringSubmatch(text); hint != nil {
		separators, text = hint[1], "\n"+text[len(hint[0]):]
	}
	separator, width := measure(text, separators)
	rows := newRows(text, separator)
	var headers []string
	for size := 0; size <= collections.MaxSize; {
		row, err := rows.Read()
		if failed, ok := errors.AsType[*csv.ParseError](err); ok {
			return document, fmt.Errorf("line %d: %w; put a value that has a quote in quotes, and double it", failed.StartLine, failed.Err)
		}
		switch count := filled(row); {
		case errors.Is(err, io.EOF):
			return document, nil
		case count == 0:
		case headers != nil:
			document.Plain = append(document.Plain, record(headers, row))
			size += len(document.Plain[len(document.Plain)-1])
		case 2*count <= width && strings.TrimSpace(row[0]) != "" && filled(row[count:]) == 0:
			// A title or a note above the headers.
			document.Plain = append(document.Plain, oneLine(strings.Join(row, " ")))
		default:
			headers = row
		}
	}
	return document, fmt.Errorf("with the headers in each row, %w", collections.ErrTooLarge)
}

func newRows(text string, separator rune) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(text))
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = separator, -1, separator != '\t'
	return rows
}

// measure returns the separator that gives the most rows one length, and the most
// values that such a row has.
func measure(text, separators string) (separator rune, width int) {
	separator, width = rune(separators[0]), 1
	best, bestLength := 0, 0
	for _, candidate := range separators {
		rows, counts, widths := newRows(text, candidate), map[int]int{}, map[int]int{}
		for range sampleRows {
			row, err := rows.Read()
			if err != nil || len(row) < 2 {
				continue
			}
			length := len(row)
			counts[length]++
			widths[length] = max(widths[length], filled(row))
			if slices.Compare([]int{counts[length], length}, []int{best, bestLength}) >= 0 {
				separator, width, best, bestLength = candidate, widths[length], counts[length], length
			}
		}
	}
	return separator, width
}

func filled(row []string) (count int) {
	for _, value := range row {
		if strings.TrimSpace(value) != "" {
			count++
		}
	}
	return count
}

func record(headers, row []string) string {
	var lines []string
	for i, value := range row {
		if value = strings.TrimSpace(value); value == "" {
			continue
		}
		if i < len(headers) && oneLine(headers[i]) != "" {
			value = oneLine(headers[i]) + ": " + value
		}
		lines = append(lines, value)
	}
	return strings.Join(lines, "\n")
}
