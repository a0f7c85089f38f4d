// Package stored is the form in which the bot keeps values in a store: JSON that
// carries the version of the stored format.
package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/golang/snappy"
)

// format is the version of everything that the bot stores.
const format = 1

// Stamp opens every value that is stored on its own.
type Stamp struct {
	Format int `json:"format"`
}

// Current is the stamp of all that this release writes.
var Current = Stamp{Format: format}

// Value is a type that embeds a Stamp.
type Value interface{ version() int }

func (s Stamp) version() int { return s.Format }

// ErrUnreadable is bytes that no release can have written.
var ErrUnreadable = errors.New("unreadable")

// Unreadable marks the error of a decoder as ErrUnreadable.
func Unreadable(err error) error { return fmt.Errorf("%w: %w", ErrUnreadable, err) }

// Unservable is why something sound must stay untouched for another replica: one of a
// later release, or one that is connected to its platform.
type Unservable string

func (u Unservable) Error() string { return string(u) }

// Encode cannot fail: every stored type is plain data.
func Encode[T any](v T) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// packed opens a value that is compressed. No JSON starts with it.
const packed = "~"

// Pack compresses an encoded Value. That suits a run, whose steps repeat each other.
func Pack(encoded []byte) []byte { return append([]byte(packed), snappy.Encode(nil, encoded)...) }

// Decode reads a value, packed or not. It fails with ErrUnreadable, or with Unservable
// for a later format.
func Decode[T Value](data []byte) (_ *T, err error) {
	if block, ok := bytes.CutPrefix(data, []byte(packed)); ok {
		if data, err = snappy.Decode(nil, block); err != nil {
			return nil, Unreadable(err)
		}
	}
	var v T
	err = json.Unmarshal(data, &v)
	if v.version() > format {
		return nil, Unservable(fmt.Sprintf("stored in format %d, but this release reads only up to %d", v.version(), format))
	}
	if err != nil {
		return nil, Unreadable(err)
	}
	return &v, nil
}
