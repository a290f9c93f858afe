package cli

import (
	"os"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
)

// readNodes reads the file or the folder of each --nodes.
func (r *run) readNodes(reader files.Reader) []inventory.Argument {
	var arguments []inventory.Argument
	for _, path := range r.nodesPaths {
		found, faults := reader.Paths([]string{path})
		r.fail(faults...)

		argument := inventory.Argument{Name: path}
		if path == files.Stdin {
			argument.Name = files.StdinName
		} else if info, err := os.Stat(path); err == nil {
			argument.IsFolder = info.IsDir()
		}
		for _, file := range found {
			argument.Files = append(argument.Files, inputOf(file))
		}
		arguments = append(arguments, argument)
	}
	return arguments
}
