package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// format is the form of an output.
type format string

const (
	tableFormat format = "table"
	jsonFormat  format = "json"
	sarifFormat format = "sarif"
)

// formatFlag is a flag that takes one of a few formats.
type formatFlag struct {
	chosen  *format
	allowed []string
}

// bindFormat adds such a flag. The first of the formats is its default.
func bindFormat(cmd *cobra.Command, chosen *format, name, shorthand, usage string, formats ...format) {
	*chosen = formats[0]
	flag := formatFlag{chosen: chosen}
	for _, f := range formats {
		flag.allowed = append(flag.allowed, string(f))
	}
	cmd.Flags().VarP(flag, name, shorthand, usage)
	offer(cmd, name, flag.allowed...)
}

func (f formatFlag) String() string { return string(*f.chosen) }
func (f formatFlag) Type() string   { return "FORMAT" }

func (f formatFlag) Set(value string) error {
	if !slices.Contains(f.allowed, value) {
		return fmt.Errorf("use %s", strings.Join(f.allowed, " or "))
	}
	*f.chosen = format(value)
	return nil
}
