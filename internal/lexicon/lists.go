package lexicon

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// ReadLists calls add for each entry of the word lists that match the pattern.
// A list has "[section]" lines, "#" comment lines, and entries separated by
// commas or line ends. An error names the file and the line.
func ReadLists[S ~string](files fs.FS, pattern string, sections []S, add func(section S, entry string) error) error {
	names, err := fs.Glob(files, pattern)
	if err != nil || len(names) == 0 {
		return fmt.Errorf("no word list matches %s", pattern)
	}
	for _, name := range names {
		list, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		if err := readList(string(list), sections, add); err != nil {
			return fmt.Errorf("%s:%w", name, err)
		}
	}
	return nil
}

func readList[S ~string](list string, sections []S, add func(section S, entry string) error) error {
	var section S
	for i, line := range strings.Split(list, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			section, line = S(strings.Trim(line, "[]")), ""
		}
		if !slices.Contains(sections, section) {
			return fmt.Errorf("%d: not in one of the sections %v", i+1, sections)
		}
		for entry := range strings.SplitSeq(line, ",") {
			if entry = strings.TrimSpace(entry); entry == "" {
				continue
			}
			if err := add(section, entry); err != nil {
				return fmt.Errorf("%d: %q: %w", i+1, entry, err)
			}
		}
	}
	return nil
}
