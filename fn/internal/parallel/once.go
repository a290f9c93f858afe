package parallel

import "sync"

// Once does some work once for each key, and remembers the outcome. It is safe for concurrent use.
type Once[Key comparable, Value any] struct{ outcomes sync.Map }

type outcome[Value any] struct {
	once  sync.Once
	value Value
	err   error
}

// Do returns the outcome of the first work that was given for a key. Only those who ask for that key wait.
func (o *Once[Key, Value]) Do(key Key, work func() (Value, error)) (Value, error) {
	stored, isKnown := o.outcomes.Load(key)
	if !isKnown {
		stored, _ = o.outcomes.LoadOrStore(key, &outcome[Value]{})
	}
	first := stored.(*outcome[Value])
	first.once.Do(func() { first.value, first.err = work() })
	return first.value, first.err
}

// Get is Do for work that cannot fail.
func (o *Once[Key, Value]) Get(key Key, work func() Value) Value {
	value, _ := o.Do(key, func() (Value, error) { return work(), nil })
	return value
}
