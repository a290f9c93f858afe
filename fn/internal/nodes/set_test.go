package nodes

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheZeroSetIsEmpty(t *testing.T) {
	var zero Set
	some := newSet(100)
	some.put(70, true)
	assert.False(t, zero.Has(70))
	assert.False(t, zero.Overlaps(some))
	assert.False(t, some.Overlaps(zero))
	assert.True(t, zero.Within(some))
	assert.False(t, some.Within(zero))
	assert.True(t, newSet(100).Within(zero))
	assert.Equal(t, some, zero.With(some))
	assert.Equal(t, some, some.With(zero))
}
