package template

// filters holds every filter, under Jinja's names for it and its parameters.
var filters = map[string]function{
	"abs":        define(absolute),
	"capitalize": define(onText(capitalize)),
	"default":    define(orDefault, optional("default_value", ""), optional("boolean", false)),
	"first":      define(itemAt(0)),
	"float":      define(floatOrDefault, optional("default", 0.0)),
	"fromjson":   define(fromJSON),
	"int":        define(wholeOrDefault, optional("default", int64(0)), optional("base", int64(10))),
	"items":      define(entries),
	"join":       define(join, optional("d", ""), optional("attribute", nil)),
	"last":       define(itemAt(-1)),
	"length":     define(length),
	"list":       define(list),
	"lower":      define(onText(lower)),
	"map":        define(mapAttribute, required("attribute"), optional("default", nil)),
	"max":        define(extreme(">"), optional("case_sensitive", false), optional("attribute", nil)),
	"min":        define(extreme("<"), optional("case_sensitive", false), optional("attribute", nil)),
	"replace":    define(replace, required("old"), required("new"), optional("count", nil)),
	"reverse":    define(reverse),
	"round":      define(round, optional("precision", int64(0)), optional("method", "common")),
	"selectattr": define(selectAttribute, required("attribute"), optional("test", omitted{}), optional("value", omitted{})),
	"string":     define(onText(func(text string) string { return text })),
	"title":      define(title),
	"tojson":     define(toJSON, optional("indent", nil)),
	"trim":       define(trim, optional("chars", nil)),
	"truncate":   define(truncate, optional("length", int64(255)), optional("killwords", false), optional("end", "..."), optional("leeway", nil)),
	"upper":      define(onText(upper)),
	"wordcount":  define(onText(wordCount)),
}

func orDefault(_ *run, v any, args []any) any {
	fallback, evenIfFalse := args[0], truthy(args[1])
	if is[undefined](v) || evenIfFalse && !truthy(v) {
		return fallback
	}
	return v
}
