package documents_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bobbin/bobbin/adapters/documents"
)

// pdfOf returns a PDF of one page, whose font F has glyphs half as wide as its size.
func pdfOf(drawing string) string {
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(drawing), drawing),
		"<< /Type /Font /Subtype /Type1 /Encoding /WinAnsiEncoding /FirstChar 32 /Widths [" + strings.Repeat("500 ", 224) + "] >>",
		"<< /Title (Expenses) >>",
	}
	file, table := []byte("%PDF-1.4\n"), []byte("xref\n0 7\n0000000000 65535 f \n")
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<< /Size 7 /Root 1 0 R /Info 6 0 R >>\nstartxref\n%d\n%%%%EOF\n", file, table, len(file))
}

func TestGapsInAPDFSeparateWordsLinesAndParagraphs(t *testing.T) {
	for drawing, want := range map[string]string{
		`BT /F 10 Tf (Caf\351 bills) Tj ET`:                                      "Café bills",
		"BT /F 10 Tf [(Re) 30 (ceipts) -300 (count)] TJ ET":                      "Receipts count",
		"BT /F 10 Tf (a) Tj 5 0 Td (b) Tj 9 0 Td (c) Tj ET":                      "ab c",
		"BT /F 10 Tf 12 TL (one) Tj T* (two) Tj (three) ' 0 -30 Td (four) Tj ET": "one\ntwo\nthree\n\nfour",
		"q 1 0 0 1 0 40 cm BT /F 10 Tf (one) Tj ET Q BT /F 10 Tf (two) Tj ET":    "one\n\ntwo",
		"BT /F 1 Tf 0 10 -10 0 0 0 Tm (si) Tj (deways) Tj ET":                    "sideways",
	} {
		got := read(t, "a.pdf", pdfOf(drawing))
		if diff := cmp.Diff([]string{want}, got.Plain); diff != "" || got.Title != "Expenses" {
			t.Errorf("%s, titled %q:\n%s", drawing, got.Title, diff)
		}
	}
}

func TestAPDFThatIsCutShortIsRefused(t *testing.T) {
	whole := pdfOf("BT /F 10 Tf (words) Tj ET")
	for size := 0; size < len(whole)-len("%%EOF\n"); size += 7 {
		if _, err := documents.Read("a.pdf", []byte(whole[:size])); err == nil {
			t.Errorf("its first %d bytes were read", size)
		}
	}
}

func TestAPDFThatIsItsOwnEarlierVersionIsRefused(t *testing.T) {
	sound := pdfOf("BT /F 10 Tf (words) Tj ET")
	circular := strings.Replace(sound, "/Size", fmt.Sprintf("/Prev %d /Size", strings.Index(sound, "xref")), 1)
	if _, err := documents.Read("a.pdf", []byte(circular)); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v, want it refused as damaged", err)
	}
}
