package parallel

import "sync"

// Once does some work once for each key, and remembers the outcome. It is safe for concurrent use.
type Once[Key comparable, Value any] struct{ outcomes sync.Map }

// Do returns the outcome of the first work that was given for a key.
func (o *Once[Key, Value]) Do(key Key, work func() (Value, error)) (Value, error) {
	outcome, isKnown := o.outcomes.Load(key)
	if !isKnown {
		outcome, _ = o.outcomes.LoadOrStore(key, sync.OnceValues(work))
	}
	return outcome.(func() (Value, error))()
}
