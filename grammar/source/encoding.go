package source

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const maxFileSize = 64 << 20

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// encoding remembers how a file was saved, so that a rewrite keeps it.
type encoding struct {
	mark    string
	utf16   byteOrder
	problem *Diagnostic
}

// Read loads and decodes the file at path. The error is about reading only;
// see File.Problem for content that is not text.
func Read(path string) (*File, error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()

	var raw bytes.Buffer
	if info, err := handle.Stat(); err == nil {
		if info.Size() > maxFileSize {
			return tooLarge(path), nil
		}
		raw.Grow(int(info.Size()) + bytes.MinRead)
	}
	if _, err := raw.ReadFrom(io.LimitReader(handle, maxFileSize+1)); err != nil {
		return nil, err
	}
	return New(path, raw.Bytes()), nil
}

// New decodes UTF-8, with or without a byte order mark, or UTF-16 with one.
func New(name string, raw []byte) *File {
	if len(raw) > maxFileSize {
		return tooLarge(name)
	}
	file := &File{Name: name}
	switch text := string(raw); {
	case strings.HasPrefix(text, "\xff\xfe\x00\x00"), strings.HasPrefix(text, "\x00\x00\xfe\xff"):
		file.refuse(Span{}, "encoding", "this file is UTF-32; save it as UTF-8")
	case strings.HasPrefix(text, "\xff\xfe"):
		file.decodeUTF16(raw, binary.LittleEndian)
	case strings.HasPrefix(text, "\xfe\xff"):
		file.decodeUTF16(raw, binary.BigEndian)
	case bytes.IndexByte(raw[:min(len(raw), 2)], 0) >= 0:
		file.refuse(Span{}, "encoding", "this file looks like UTF-16 with no byte order mark, or is not text; save it as UTF-8")
	default:
		file.decodeUTF8(text)
	}
	return file
}

// Problem says why the file's bytes could not be taken as text, or is nil.
func (f *File) Problem() *Diagnostic { return f.encoding.problem }

// Encode returns text as the bytes to save in this file's place, with the same
// encoding and byte order mark.
func (f *File) Encode(text string) []byte {
	out := []byte(f.encoding.mark)
	if f.encoding.utf16 == nil {
		return append(out, text...)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		out = f.encoding.utf16.AppendUint16(out, unit)
	}
	return out
}

func (f *File) decodeUTF8(text string) {
	f.Text = strings.TrimPrefix(text, "\ufeff")
	f.encoding.mark = text[:len(text)-len(f.Text)]
	if utf8.ValidString(f.Text) {
		return
	}
	for i, r := range f.Text {
		if r == utf8.RuneError && !strings.HasPrefix(f.Text[i:], "\ufffd") {
			message := fmt.Sprintf("byte 0x%02X is not UTF-8; the file has another encoding, such as Windows-1252 or Latin-1: save it as UTF-8", f.Text[i])
			f.Text = strings.ToValidUTF8(f.Text, "\ufffd")
			f.refuse(Span{i, i + len("\ufffd")}, "encoding", message)
			return
		}
	}
}

func (f *File) decodeUTF16(raw []byte, order byteOrder) {
	f.encoding = encoding{mark: string(raw[:2]), utf16: order}
	units := make([]uint16, len(raw)/2-1)
	for i := range units {
		units[i] = order.Uint16(raw[2*i+2:])
	}
	f.Text = string(utf16.Decode(units))
	if !bytes.Equal(f.Encode(f.Text), raw) {
		f.refuse(Span{}, "encoding", "this file starts as UTF-16 but is damaged or cut short; save it as UTF-8")
	}
}

func tooLarge(name string) *File {
	file := &File{Name: name}
	file.refuse(Span{}, "limit", fmt.Sprintf("this file is larger than the limit of %d MiB; split it", maxFileSize>>20))
	return file
}

func (f *File) refuse(span Span, code, message string) {
	f.encoding.problem = &Diagnostic{File: f, Span: span, Severity: Error, Code: code, Message: message}
}
