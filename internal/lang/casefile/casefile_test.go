package casefile

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func open(t *testing.T, content string) *File {
	path := filepath.Join(t.TempDir(), "cases.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestSaveChangesOnlyWhatChanged(t *testing.T) {
	f := open(t, "\ufeff{ \"id\" : \"a\", \"x\": 1.50 }\r\n\r\n{\"id\": \"b\", \"x\": 1e3, \"rejects\": true, \"note\": \"\\u00e9\"}")
	f.Set(0, "id", "a")
	f.Set(1, "expected", nil, "rejects")
	f.Set(1, "source", "me")
	if !f.Add(Case{ID: "c", Args: []value.Value{"é"}, Params: []string{"source"}, Outcome: outcome.Outcome{Kind: outcome.Accepts}}) ||
		f.Add(Case{ID: "a"}) {
		t.Error("only a new id may be added")
	}
	if err := f.Save(); err != nil {
		t.Fatal(err)
	}
	want := "\ufeff{ \"id\" : \"a\", \"x\": 1.50 }\r\n\r\n" +
		`{"id": "b", "x": 1e3, "expected": null, "source": "me", "note": "\u00e9"}` + "\r\n" +
		`{"id": "c", "args": ["é"], "accepts": true}` + "\r\n"
	if got, _ := os.ReadFile(f.Source.Name); string(got) != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAJSONDocumentIsNamedAsTheCause(t *testing.T) {
	lines := Parse(source.New("c.jsonl", []byte("[\n  {\"id\": \"a\"}\n]\n")))
	if len(lines) != 3 || lines[1].Problem != nil || !strings.Contains(lines[0].Problem.Message, "converts a JSON document") {
		t.Errorf("got %v", lines)
	}
}

func TestSaveKeepsAnEditMadeMeanwhile(t *testing.T) {
	f := open(t, "")
	f.Add(Case{ID: "ours"})
	if err := os.WriteFile(f.Source.Name, []byte("theirs"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := f.Save()
	if got, _ := os.ReadFile(f.Source.Name); err == nil || string(got) != "theirs" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadLines(t *testing.T) {
	for line, want := range map[string]string{
		`{"id": "b"`:              ":2:11: invalid JSON",
		`["b"]`:                   ":2:1: a corpus has one JSON object a line",
		`{"a": {"k": 1, "k": 2}}`: `:2:16: the key "k" is given twice`,
		`<<<<<<< HEAD`:            ":2:1: this is a merge conflict",
		"{\"id\": \"\xe9\"}":      ":2:9: byte 0xE9 is not UTF-8",
		`{"a": [{"type": "bytes", "value": "\\n"}]}`: ":2:35: in bytes, a backslash",
	} {
		if _, err := Load(source.New("f", []byte("{}\n"+line+"\n{}\n"))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func anyValue(t *rapid.T, depth int) value.Value {
	switch choice := rapid.IntRange(0, 8).Draw(t, "kind"); {
	case choice == 0:
		return value.Bytes(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
	case choice == 1:
		return rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1)})).Draw(t, "float")
	case choice == 2:
		return rapid.Int64().Draw(t, "int")
	case choice == 3:
		return value.Typed(rapid.SampledFrom([]string{"bytes", "int", "other"}).Draw(t, "type"), `\x`)
	case choice == 4 && depth > 0:
		return value.List{anyValue(t, depth-1), nil}
	case choice == 5 && depth > 0:
		return value.Tuple{true, anyValue(t, depth-1)}
	case choice == 6 && depth > 0:
		return value.NewMap(value.Entry{Key: rapid.String().Draw(t, "key"), Value: anyValue(t, depth-1)})
	}
	return rapid.String().Draw(t, "text")
}

func TestValuesSurviveTheRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := anyValue(t, 3)
		text := `{"v": ` + JSON(v) + "}"
		lines := Parse(source.New("f", []byte(text)))
		if len(lines) != 1 || lines[0].Problem != nil {
			t.Fatalf("%s is not one good line", text)
		}
		if got, err := value.PlainOf(value.FromNode(lines[0].Get("v")).JSON).Decode(); err != nil || !value.Equal(v, got) {
			t.Fatalf("%s came back as %s, %v", text, value.Repr(got), err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("\ufeff{\"id\":\"a\",\"args\":[{\"type\":\"bytes\",\"value\":\"\\\\xff\"}],\"note\":\"n\"}\r\n\n{}"))
	f.Add([]byte("{\"id\": [1, {\"type\": \"json\", \"value\": NaN}]}\r{"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if back, err := Unescape(Escape(data)); err != nil || !bytes.Equal(back, data) {
			t.Fatalf("escaping lost something: %q, %v", back, err)
		}
		before, err := Load(source.New("f", data))
		if err != nil {
			return
		}
		if text, err := before.Text(); err != nil || text != before.Source.Text {
			t.Fatal("reading changed the text")
		}
		for i, line := range Parse(before.Source) {
			before.Set(before.LineAt(line.Span.Start), "expected", int64(i))
		}
		text, err := before.Text()
		if err != nil {
			t.Fatal(err)
		}
		after, err := Load(source.New("f", []byte(text)))
		if err != nil || len(Parse(after.Source)) != len(Parse(before.Source)) {
			t.Fatalf("the rewrite does not read back: %v\n%s", err, text)
		}
		for i, line := range Parse(after.Source) {
			want := value.FromNode(Parse(before.Source)[i].Node).JSON.(*value.Map)
			if want.Set("expected", int64(i)); !value.Equal(want, value.FromNode(line.Node).JSON) {
				t.Fatalf("line %d became %s", i, after.Source.Slice(line.Span))
			}
		}
	})
}
