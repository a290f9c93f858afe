package files

import (
	"bytes"
	"fmt"
	"os"
)

// inode is a file, whatever names it has.
type inode struct{ device, number uint64 }

// keepHardLinks makes the staged files of hard links to one file into links again, where their new content is the same.
// It returns the files that part from another of their names. To write through such a link would change a file that
// was not given, such as one in a backup.
func keepHardLinks(changes []Change, temps []string) (parted []*File, err error) {
	first := map[inode]int{}
	// missing counts, by the index of a file's first name, the names that its new content does not get.
	missing := make([]uint64, len(changes))
	for i, change := range changes {
		info, err := os.Stat(change.File.Path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", change.File.Name, Cause(err))
		}
		id, names := inodeOf(info)
		if names < 2 {
			continue
		}
		earlier, isKnown := first[id]
		if !isKnown {
			first[id] = i
			missing[i] = names - 1
			continue
		}
		isLinked, err := linkIfSame(temps[earlier], temps[i])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", change.File.Name, Cause(err))
		}
		if isLinked {
			missing[earlier]--
		}
	}
	for i, change := range changes {
		if missing[i] > 0 {
			parted = append(parted, change.File)
		}
	}
	return parted, nil
}

// linkIfSame makes the second file a hard link to the first, if they have the same content.
func linkIfSame(first, second string) (bool, error) {
	a, err := os.ReadFile(first)
	if err != nil {
		return false, err
	}
	b, err := os.ReadFile(second)
	if err != nil || !bytes.Equal(a, b) {
		return false, err
	}
	if err := os.Remove(second); err != nil {
		return false, err
	}
	return true, os.Link(first, second)
}
