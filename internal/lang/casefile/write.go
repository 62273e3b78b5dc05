package casefile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// File is a corpus with changes that are not yet saved.
type File struct {
	Source *source.File

	// spans are those of the lines that are not blank. A line is parsed again when it is needed, since its tree is many times its size.
	spans   []source.Span
	ids     map[string]bool
	changed map[int][]field
	added   []string
}

// field is a key with the JSON text of its value.
type field struct{ key, text string }

// Open reads the corpus at path; one that does not exist yet is empty. If any
// line is bad, the error holds a source.Diagnostic for each.
func Open(path string) (*File, error) {
	file, err := atomicfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		file = source.New(path, nil)
	} else if err != nil {
		return nil, err
	}
	return Load(file)
}

// Load is Open for a file that has been read.
func Load(file *source.File) (*File, error) {
	f := &File{Source: file, ids: map[string]bool{}, changed: map[int][]field{}}
	var problems []error
	for line := range Lines(file) {
		f.spans = append(f.spans, line.Span)
		if line.Problem != nil {
			problems = append(problems, *line.Problem)
			continue
		}
		if id := line.Get("id"); id != nil {
			f.ids[id.Text] = true
		}
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	return f, nil
}

// Has reports whether a line, saved or not, has that id.
func (f *File) Has(id string) bool { return f.ids[id] }

// Add appends a case, unless its id is taken, and reports whether it did.
func (f *File) Add(c Case) bool {
	if f.Has(c.ID) {
		return false
	}
	f.ids[c.ID] = true
	f.added = append(f.added, JSON(c.Fields()))
	return true
}

// LineAt returns the index of the line that holds offset, or -1.
func (f *File) LineAt(offset int) int {
	index, _ := slices.BinarySearchFunc(f.spans, offset, func(span source.Span, offset int) int { return span.End - offset })
	if index == len(f.spans) || !f.spans[index].Contains(offset) {
		return -1
	}
	return index
}

// Set sets a key of a line to a decoded value, in place of that key or of any of replaces. A new key goes before
// `source` and `note`.
func (f *File) Set(line int, key string, v value.Value, replaces ...string) {
	isReplaced := func(old field) bool { return old.key == key || slices.Contains(replaces, old.key) }
	fields := f.fields(line)
	at := slices.IndexFunc(fields, isReplaced)
	if at < 0 {
		at = len(fields)
		for at > 0 && (fields[at-1].key == "note" || fields[at-1].key == "source" && key != "note") {
			at--
		}
	}
	f.changed[line] = slices.Insert(slices.DeleteFunc(fields, isReplaced), at, field{key, JSON(v)})
}

// Delete removes a key from a line.
func (f *File) Delete(line int, key string) {
	f.changed[line] = slices.DeleteFunc(f.fields(line), func(old field) bool { return old.key == key })
}

func (f *File) fields(line int) []field {
	if fields, ok := f.changed[line]; ok {
		return fields
	}
	return f.written(f.node(line))
}

func (f *File) node(line int) *grammar.Node { return parseLine(f.Source, f.spans[line]).Node }

func (f *File) written(node *grammar.Node) []field {
	fields := make([]field, len(node.Pairs))
	for i, pair := range node.Pairs {
		fields[i] = field{pair.Key.Text, f.Source.Slice(pair.Value.Span)}
	}
	return fields
}

// Text returns the corpus with its changes.
func (f *File) Text() (string, error) {
	var edits []source.Edit
	for _, line := range slices.Sorted(maps.Keys(f.changed)) {
		node, fields := f.node(line), f.changed[line]
		if !slices.Equal(fields, f.written(node)) {
			edits = append(edits, f.edit(node, fields))
		}
	}
	if len(f.added) > 0 {
		newline, end := f.Source.Newline(), len(f.Source.Text)
		text := strings.Join(f.added, newline) + newline
		if end > 0 && !strings.HasSuffix(f.Source.Text, "\n") {
			text = newline + text
		}
		edits = append(edits, source.Edit{Span: source.Span{Start: end, End: end}, Text: text})
	}
	result, err := rewrite.ApplyToLines(f.Source, edits)
	if err != nil {
		return "", fmt.Errorf("%s was left alone, since %w", f.Source.Name, err)
	}
	return result.Text, nil
}

// edit replaces the pairs of a line from the first that changes to the last. A line that was written without spaces stays so.
func (f *File) edit(node *grammar.Node, fields []field) source.Edit {
	comma, colon := ", ", ": "
	if len(node.Pairs) > 0 && node.Pairs[0].Value.Span.Start-node.Pairs[0].Key.Span.End == len(":") {
		comma, colon = ",", ":"
	}
	old, first := f.written(node), 0
	for first < min(len(old), len(fields)) && old[first] == fields[first] {
		first++
	}
	for first < min(len(old), len(fields)) && old[len(old)-1] == fields[len(fields)-1] {
		old, fields = old[:len(old)-1], fields[:len(fields)-1]
	}
	// The edit runs between the pairs that stay, or the braces, and so has a comma on each side where a pair stays.
	span := source.Span{Start: node.Span.Start + len("{"), End: node.Span.End - len("}")}
	var parts []string
	if first > 0 {
		span.Start, parts = node.Pairs[first-1].Value.Span.End, []string{""}
	}
	for _, field := range fields[first:] {
		parts = append(parts, JSON(field.key)+colon+field.text)
	}
	if len(old) < len(node.Pairs) {
		span.End, parts = node.Pairs[len(old)].Key.Span.Start, append(parts, "")
	} else if len(old) > 0 {
		span.End = node.Pairs[len(old)-1].Value.Span.End
	}
	return source.Edit{Span: span, Text: strings.Join(parts, comma)}
}

// Save writes the corpus if it has changed. The File must not be used afterwards.
func (f *File) Save() error {
	text, err := f.Text()
	if err != nil {
		return err
	}
	return atomicfile.Replace(f.Source, text)
}
