package nodes

import "sync"

// memo keeps what has been computed. Each value is computed once, and only those who ask for it wait.
type memo[K comparable, V any] struct {
	lock    sync.RWMutex
	entries map[K]*memoEntry[V]
}

type memoEntry[V any] struct {
	once  sync.Once
	value V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	entry := m.entry(key)
	entry.once.Do(func() { entry.value = compute() })
	return entry.value
}

func (m *memo[K, V]) entry(key K) *memoEntry[V] {
	m.lock.RLock()
	entry := m.entries[key]
	m.lock.RUnlock()
	if entry != nil {
		return entry
	}

	m.lock.Lock()
	defer m.lock.Unlock()
	if m.entries == nil {
		m.entries = map[K]*memoEntry[V]{}
	}
	if m.entries[key] == nil {
		m.entries[key] = &memoEntry[V]{}
	}
	return m.entries[key]
}
