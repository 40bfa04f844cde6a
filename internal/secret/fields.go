package secret

import "reflect"

// Masked returns a copy of value in which m has masked every string that can be reached through exported fields.
// A field with the tag `secret:"exact"` is skipped, so a new field is masked unless it opts out. value is not changed.
func Masked[T any](m *Masker, value T) T {
	m.maskInPlace(reflect.ValueOf(&value).Elem())
	return value
}

// maskInPlace masks v, and copies whatever v shares with the original before it changes that.
func (m *Masker) maskInPlace(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(m.Mask(v.String()))
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("secret") != "exact" {
				m.maskInPlace(value)
			}
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(m.maskedCopy(v.Elem()).Addr())
		}
	case reflect.Interface:
		// An interface with methods holds a service and not data, so it is skipped.
		if !v.IsNil() && v.NumMethod() == 0 {
			v.Set(m.maskedCopy(v.Elem()))
		}
	case reflect.Slice:
		if v.Len() > 0 && v.Type().Elem().Kind() != reflect.Uint8 {
			v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
			for i := range v.Len() {
				m.maskInPlace(v.Index(i))
			}
		}
	case reflect.Map:
		if v.Len() > 0 {
			masked := reflect.MakeMap(v.Type())
			for key, value := range v.Seq2() {
				masked.SetMapIndex(m.maskedCopy(key), m.maskedCopy(value))
			}
			v.Set(masked)
		}
	default:
	}
}

func (m *Masker) maskedCopy(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	m.maskInPlace(copied)
	return copied
}
