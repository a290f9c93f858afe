package nodes

import "sync"

// memo keeps what has been computed. Two goroutines may both compute a value, as neither waits for the other.
type memo[K comparable, V any] struct {
	lock   sync.RWMutex
	values map[K]V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.lock.RLock()
	value, found := m.values[key]
	m.lock.RUnlock()
	if found {
		return value
	}

	value = compute()
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.values[key] = value
	return value
}
