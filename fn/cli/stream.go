package cli

import (
	"io"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/concat"
)

// writeStreams writes one stream in its own encoding, and several as one stream in UTF-8.
func writeStreams(out io.Writer, streams []*krm.Stream) error {
	if len(streams) == 1 {
		_, err := streams[0].WriteTo(out)
		return err
	}
	joiner := concat.Joiner{Out: out}
	for _, stream := range streams {
		size := len(stream.Text())
		for _, splice := range stream.Splices() {
			size += len(splice.Text)
		}
		var text strings.Builder
		text.Grow(size)
		if err := stream.WriteText(&text); err != nil {
			return err
		}
		if err := joiner.Add(text.String()); err != nil {
			return err
		}
	}
	return nil
}
