package source_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

func TestEncodingsReadAlikeAndAreKept(t *testing.T) {
	for _, raw := range []string{"é😀\n", "\ufeffé😀\n", "\xff\xfe\xe9\x00\x3d\xd8\x00\xde\n\x00", "\xfe\xff\x00\xe9\xd8\x3d\xde\x00\x00\n"} {
		file := source.New("t", []byte(raw))
		if file.Problem() != nil || file.Text != "é😀\n" || !bytes.Equal(file.Encode(file.Text), []byte(raw)) {
			t.Errorf("%q reads as %q with %v, and writes as %q", raw, file.Text, file.Problem(), file.Encode(file.Text))
		}
	}
}

func TestOtherEncodingsNameTheCause(t *testing.T) {
	for raw, want := range map[string]string{
		"a\ncaf\xe9": "t:2:4: byte 0xE9", "a\x00b\x00": "no byte order mark", "\xff\xfe\x00\x00": "UTF-32", "\xff\xfea\x00b": "cut short",
	} {
		if problem := source.New("t", []byte(raw)).Problem(); problem == nil || !strings.Contains(problem.Error(), want) {
			t.Errorf("%q: got %v, want %q", raw, problem, want)
		}
	}
}

func TestAHugeFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.zsdl")
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, 1<<30); err != nil {
		t.Fatal(err)
	}
	if file, err := source.Read(path); err != nil || file.Problem() == nil || !strings.Contains(file.Problem().Message, "64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestPositions(t *testing.T) {
	file := source.New("t", []byte("a\r\né😀x\rb\n"))
	for offset, want := range map[int]source.Position{0: {Line: 1, Column: 1}, 3: {Line: 2, Column: 1}, 9: {Line: 2, Column: 3},
		11: {Line: 3, Column: 1}, 13: {Line: 4, Column: 1}, 99: {Line: 4, Column: 1}} {
		if got := file.Position(offset); got != want {
			t.Errorf("offset %d is at %v, want %v", offset, got, want)
		}
	}
	if line := file.Slice(file.Line(2)); line != "é😀x" || file.Newline() != "\r\n" {
		t.Errorf("line 2 is %q, and lines end with %q", line, file.Newline())
	}
}

func TestApplySortsEditsAndLeavesOutOverlaps(t *testing.T) {
	edit := func(start, end int, text string) source.Edit {
		return source.Edit{Span: source.Span{Start: start, End: end}, Text: text}
	}
	if got := source.New("t", []byte("abcdef")).Apply([]source.Edit{edit(4, 4, "+"), edit(0, 2, "X"), edit(1, 3, "lost")}); got != "Xcd+ef" {
		t.Errorf("got %q", got)
	}
}
