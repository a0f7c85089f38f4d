package steps

import "github.com/bobbin/bobbin/engine/source"

var loopKind = kind{load: func(_ *loader, fields source.Fields) action {
	fields.Get("kind").Unsupported("this kind")
	return reply{}
}}
