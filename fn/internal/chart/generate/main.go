// Command generate makes the built-in entries for Helm charts from charts on disk. "make catalogue" runs it.
//
//	generate [-check] CHARTS_FOLDER CATALOGUE_FOLDER [NAME...]
//
// The first folder has the releases of each chart, named as "helm pull" names them: NAME-VERSION.tgz, or a folder
// NAME-VERSION. Only what lies there is compared, so it should have every release that the entries are to cover.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
)

func main() {
	check := flag.Bool("check", false, "fail if a file would change, and write none")
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("usage: generate [-check] CHARTS_FOLDER CATALOGUE_FOLDER [NAME...]")
	}
	log.SetOutput(io.Discard) // Helm logs each marker that takes the place of a map.
	if err := run(flag.Arg(0), flag.Arg(1), flag.Args()[2:], *check); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(charts, catalogue string, names []string, check bool) error {
	listings, err := chart.Listings()
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(listings, func(listing chart.Listing) bool { return listing.Chart == name }) {
			return fmt.Errorf("%s: add it to charts.yaml first", name)
		}
	}
	var faults []error
	for _, listing := range listings {
		if len(names) > 0 && !slices.Contains(names, listing.Chart) {
			continue
		}
		if err := update(listing, charts, filepath.Join(catalogue, listing.Chart+".yaml"), check); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", listing.Chart, err))
		}
	}
	return errors.Join(faults...)
}

func update(listing chart.Listing, charts, file string, check bool) error {
	releases, err := findReleases(charts, listing)
	if err != nil {
		return err
	}
	entries, err := entriesOf(releases)
	if err != nil {
		return err
	}
	if err := checkIndirectPods(listing, entries); err != nil {
		return err
	}
	fmt.Printf("%s: %d entries for %d releases from %s to %s\n",
		listing.Chart, len(entries), len(releases), entries[len(entries)-1].Since, entries[0].Version)
	text := chart.WithDigest(format(entries))
	if !check {
		return os.WriteFile(file, []byte(text), 0o644)
	}
	written, err := os.ReadFile(file)
	if err == nil && string(written) != text {
		return fmt.Errorf("%s is not what these charts give", file)
	}
	return err
}
