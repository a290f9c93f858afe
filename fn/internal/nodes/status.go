package nodes

import "bytes"

// withoutStatuses drops the status of each item from a list as kubectl prints it in YAML. That is
// most of a Node's text, and nothing here reads it. Text of any other form stays as it is.
func withoutStatuses(data []byte) []byte {
	const statusLine = "  status:\n"
	if !bytes.Contains(data, []byte(statusLine)) {
		return data
	}
	var kept bytes.Buffer
	inItems := false
	inStatus := false
	for line := range bytes.Lines(data) {
		if inStatus && bytes.HasPrefix(line, []byte("    ")) {
			continue
		}
		if line[0] != ' ' {
			// At the margin stands a key of the list, or the dash of an item.
			inItems = string(line) == "items:\n" || inItems && bytes.HasPrefix(line, []byte("- "))
		}
		inStatus = inItems && string(line) == statusLine
		kept.Write(line)
	}
	return kept.Bytes()
}
