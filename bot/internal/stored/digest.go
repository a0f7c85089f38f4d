package stored

import (
	"crypto/sha256"
	"encoding/base32"
	"strings"
)

// Digest names some texts with so many lower-case letters and digits. Stored keys are
// made of it, so it must never change.
func Digest(length int, texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return strings.ToLower(base32.HexEncoding.EncodeToString(sum[:])[:length])
}
