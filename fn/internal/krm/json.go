package krm

import (
	"encoding/json"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// These functions find where JSON values end without reading them. On other text their answers are
// in range but mean nothing, and the parser has the last word.

func startsJSON(text string, offset int) bool {
	return offset < len(text) && (text[offset] == '{' || text[offset] == '[')
}

const indentation = "    "

func jsonValueEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		// Most of what kubectl prints is indentation.
		for depth > 0 && i+len(indentation) < len(text) && text[i:i+len(indentation)] == indentation {
			i += len(indentation)
		}
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		default:
			// A bare number or word ends before a separator.
			if depth > 0 || i+1 < len(text) && strings.IndexByte(",}] \t\r\n", text[i+1]) < 0 {
				continue
			}
		}
		if depth <= 0 {
			return min(i+1, len(text))
		}
	}
	return len(text)
}

// jsonMembers returns the items of the array at start, or the keys and values of the object there, in turn.
func jsonMembers(text string, start int) (members []Piece, ok bool) {
	object := text[start] == '{'
	for next := yamltree.SkipBlank(text, start+1); next < len(text); {
		isKey := object && len(members)%2 == 0
		if isKey && text[next] != '"' {
			return nil, false
		}
		end := jsonValueEnd(text, next)
		members = append(members, Piece{Start: next, End: end})
		next = yamltree.SkipBlank(text, end)
		switch {
		case next == len(text):
		case isKey && text[next] == ':', !isKey && text[next] == ',':
			next = yamltree.SkipBlank(text, next+1)
		default:
			return members, !isKey && (text[next] == '}' || text[next] == ']')
		}
	}
	return nil, false
}

// jsonText is what Node.Text gives for a value that is valid JSON.
func jsonText(value string) string {
	if startsJSON(value, 0) || value == "null" {
		return ""
	}
	var text string
	if json.Unmarshal([]byte(value), &text) != nil {
		return value // A number or a boolean.
	}
	return text
}
