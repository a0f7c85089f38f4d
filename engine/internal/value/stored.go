package value

// AsStored returns the value as it reads back from its JSON, where 3.0 has become
// 3. A run that keeps only such values goes the same way whether or not it was
// stored in between.
func AsStored(v any) any {
	switch v := v.(type) {
	case float64:
		if whole, ok := Whole(v); ok {
			return whole
		}
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = AsStored(item)
		}
		return list
	case *Object:
		return v.AsStored()
	}
	return v
}

// AsStored returns a copy whose values are AsStored. Nil stays nil.
func (o *Object) AsStored() *Object {
	if o == nil {
		return nil
	}
	stored := NewObject()
	for key, item := range o.All() {
		stored.Set(key, AsStored(item))
	}
	return stored
}
