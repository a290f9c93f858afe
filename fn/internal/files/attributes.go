package files

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/pkg/xattr"
)

// accessACL is the extended attribute in which Linux keeps a file's ACL.
const accessACL = "system.posix_acl_access"

// systemAttributes are made by the system for each file. A hash of the old content would lock users out of the new.
var systemAttributes = []string{"security.ima", "security.evm", "com.apple.provenance", "com.apple.macl"}

// copyAttributes gives a new file the extended attributes of the one that it replaces, and no ACL but that one's.
func copyAttributes(temp *os.File, target string) error {
	names, err := xattr.List(target)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil // The file system has none.
	}
	if err != nil {
		return fmt.Errorf("its extended attributes cannot be listed: %w", Cause(err))
	}
	for _, name := range names {
		if slices.Contains(systemAttributes, name) {
			continue
		}
		if err := copyAttribute(temp, target, name); err != nil {
			return fmt.Errorf("its extended attribute %s cannot be kept: %w", name, Cause(err))
		}
	}

	// A new file inherits its folder's default ACL, which would let in users that the old file kept out.
	given, err := xattr.FList(temp)
	if err == nil && slices.Contains(given, accessACL) && !slices.Contains(names, accessACL) {
		err = xattr.FRemove(temp, accessACL)
	}
	if err != nil {
		return fmt.Errorf("its folder's default ACL cannot be kept off it: %w", Cause(err))
	}
	return nil
}

func copyAttribute(temp *os.File, target, name string) error {
	want, err := xattr.Get(target, name)
	if err != nil {
		return err
	}
	// A user may not be allowed to set an SELinux label, even to the one that the file has.
	if have, err := xattr.FGet(temp, name); err == nil && bytes.Equal(have, want) {
		return nil
	}
	return xattr.FSet(temp, name, want)
}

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
