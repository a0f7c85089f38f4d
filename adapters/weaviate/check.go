package weaviate

import "context"

// Check reads the schema, which takes a valid key where the server asks for one.
func (x *Index) Check(ctx context.Context) error {
	_, err := x.schema.Getter().Do(ctx)
	return x.explain(err)
}
