package config

import _ "embed"

// A test generates the file from the types in package api, which keeps the generator out of the binary.
//go:generate go test -run TestSchemaIsCurrent -update

//go:embed set-scheduling.schema.json
var schemaText string

// Schema is the JSON Schema of SetScheduling.
func Schema() []byte { return []byte(schemaText) }
