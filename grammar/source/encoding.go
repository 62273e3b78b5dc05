package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	xencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize  = 64 << 20
	pipePatience = 2 * time.Second
)

// encoding remembers how a file was saved, so that a rewrite keeps it.
type encoding struct {
	mark    string
	problem *Diagnostic
}

// byMark has the encoding that each byte order mark announces.
var byMark = map[string]xencoding.Encoding{
	"\ufeff":   unicode.UTF8BOM,
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// Read loads and decodes the file at path. The error is about reading only;
// see File.Problem for content that is not text.
func Read(path string) (*File, error) {
	handle, err := open(path)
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

// open gives up on a named pipe that nothing writes to.
func open(path string) (*os.File, error) {
	switch info, err := os.Stat(path); {
	case err == nil && info.Mode().IsRegular():
		// O_NONBLOCK means nothing here, and spares package os four system calls.
		return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	case err != nil || info.Mode()&fs.ModeNamedPipe == 0:
		return os.Open(path)
	}
	// Opening the other end is what ends the wait.
	timer := time.AfterFunc(pipePatience, func() {
		if writer, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
			_ = writer.Close()
		}
	})
	handle, err := os.Open(path)
	if !timer.Stop() && err == nil {
		_ = handle.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("not a regular file, but a pipe that nothing writes to")}
	}
	return handle, err
}

// New decodes UTF-8, with or without a byte order mark, or UTF-16 with one.
func New(name string, raw []byte) *File {
	if len(raw) > maxFileSize {
		return tooLarge(name)
	}
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(raw))
	file := &File{Name: name, Text: text}
	for mark := range byMark {
		if bytes.HasPrefix(raw, []byte(mark)) {
			file.encoding.mark = mark
		}
	}
	file.diagnose(raw)
	return file
}

// Problem says why the file's bytes could not be taken as text, or is nil.
func (f *File) Problem() *Diagnostic { return f.encoding.problem }

// Encode returns text as the bytes to save in this file's place, with the same
// encoding and byte order mark.
func (f *File) Encode(text string) []byte {
	if f.encoding.mark == "" || text == "" {
		return []byte(f.encoding.mark + text)
	}
	out, _ := byMark[f.encoding.mark].NewEncoder().Bytes([]byte(text))
	return out
}

// diagnose names the cause where the bytes were not text in an encoding that we read.
func (f *File) diagnose(raw []byte) {
	switch {
	case bytes.HasPrefix(raw, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(raw, []byte("\x00\x00\xfe\xff")):
		f.Text = ""
		f.refuse(Span{}, "encoding", "this file is UTF-32; save it as UTF-8")
	case bytes.IndexByte(raw[:min(len(raw), 2)], 0) >= 0:
		f.Text = ""
		f.refuse(Span{}, "encoding", "this file looks like UTF-16 with no byte order mark, or is not text; save it as UTF-8")
	case !utf8.ValidString(f.Text):
		at, _, _ := xencoding.UTF8Validator.Transform(make([]byte, len(f.Text)), []byte(f.Text), true)
		const format = "byte 0x%02X is not UTF-8; the file has another encoding, such as Windows-1252 or Latin-1: save it as UTF-8"
		f.refuse(Span{at, at + len("\ufffd")}, "encoding", fmt.Sprintf(format, f.Text[at]))
		f.Text = strings.ToValidUTF8(f.Text, "\ufffd")
	case f.encoding.mark != "" && !bytes.Equal(f.Encode(f.Text), raw):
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
