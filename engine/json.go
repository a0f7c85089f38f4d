package engine

import (
	"errors"

	"github.com/bobbin/bobbin/engine/internal/value"
)

// ParseBody reads JSON from outside as the Body of a request. A list becomes its field "items".
func ParseBody(text []byte) (*Object, error) {
	switch parsed, err := value.FromJSON(string(text)); parsed := parsed.(type) {
	case *Object:
		return parsed, nil
	case []any:
		return value.NewObject().Set("items", parsed), nil
	default:
		if err == nil {
			err = errors.New("it is neither an object nor a list")
		}
		return nil, err
	}
}
