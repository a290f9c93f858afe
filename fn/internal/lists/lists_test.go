package lists

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFilterLeavesItsInputAlone(t *testing.T) {
	numbers := []int{1, 2, 3, 4}
	assert.Equal(t, []int{2, 4}, Filter(numbers, func(n int) bool { return n%2 == 0 }))
	assert.Nil(t, Filter(numbers, func(n int) bool { return n > 4 }))
	assert.Equal(t, []int{1, 2, 3, 4}, numbers)
}

func TestGroupByKeepsTheOrder(t *testing.T) {
	groups := GroupBy([]string{"bb", "a", "ccc", "dd", "e"}, func(word string) int { return len(word) })
	assert.Equal(t, [][]string{{"bb", "dd"}, {"a", "e"}, {"ccc"}}, groups)
}

func TestUniqueKeepsTheFirstOfEach(t *testing.T) {
	words := []string{"bb", "a", "bb", "dd", "a"}
	assert.Equal(t, []string{"bb", "a", "dd"}, Unique(words))
	assert.Equal(t, []string{"bb", "a"}, UniqueBy(words, func(word string) int { return len(word) }))
	assert.Equal(t, []string{"bb", "a", "bb", "dd", "a"}, words)
}
