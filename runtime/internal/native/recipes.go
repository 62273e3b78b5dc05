package native

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
)

// This file has the kinds that are a fixed series of calls to one library.

var null = cfunc.Integer(0)

func (t *trial) lz4RoundTrip() (string, error) {
	for i, item := range t.inv.List("inputs_b64") {
		label := fmt.Sprintf("input %d", i+1)
		source, _ := value.DecodeBase64(value.Str(item))
		data := source
		for _, function := range []string{"LZ4_compress_default", "LZ4_decompress_safe"} {
			capacity := roomFor(len(source))
			dest := t.lend(capacity, nil, "the output buffer of "+function)
			length := t.call(function, cfunc.Int, t.input(data), dest.Address(), cfunc.Integer(len(data)), cfunc.Integer(capacity)).Int()
			if length < 0 {
				return "", fmt.Errorf("%s: %s returned %d", label, function, length)
			}
			data = t.written(function, dest, length)
		}
		if err := restored(label, source, data); err != nil {
			return "", err
		}
	}
	return "every input came back unchanged", nil
}

func (t *trial) pcre2Match() (string, error) {
	pattern, subject := t.inv.Base64("pattern_b64"), t.inv.Base64("subject_b64")
	errorCode := t.lendCell(cfunc.Word{Type: cfunc.Int}, "the error code")
	errorOffset := t.lendCell(cfunc.Word{Type: cfunc.Size}, "the error offset")
	code := t.call("pcre2_compile_8", cfunc.Pointer, t.input(pattern), cfunc.Integer(len(pattern)), null, errorCode.Address(), errorOffset.Address(), null)
	if code.IsZero() {
		const room = 256
		reason := t.lend(room, nil, "the error message")
		t.call("pcre2_get_error_message_8", cfunc.Int, errorCode.Load(), reason.Address(), cfunc.Integer(room))
		return "", fmt.Errorf("the pattern %s does not compile: %s at offset %d", show(value.Bytes(pattern)), upToZero(reason.Bytes()), errorOffset.Load().Int())
	}
	defer t.call("pcre2_code_free_8", cfunc.Void, code)
	matchData := t.call("pcre2_match_data_create_from_pattern_8", cfunc.Pointer, code, null)
	defer t.call("pcre2_match_data_free_8", cfunc.Void, matchData)
	result := t.call("pcre2_match_8", cfunc.Int, code, t.input(subject), cfunc.Integer(len(subject)), null, null, matchData, null)
	return t.hasCode("pcre2_match_8", result, "expected_rc")
}

func (t *trial) evpDigest() (string, error) {
	const longestDigest = 64 // EVP_MAX_MD_SIZE
	name := t.inv.Text("algorithm")
	algorithm := t.call("EVP_get_digestbyname", cfunc.Pointer, t.input([]byte(name)))
	if algorithm.IsZero() {
		algorithm = t.call("EVP_get_digestbyname", cfunc.Pointer, t.input([]byte(openSSLName(name))))
	}
	if algorithm.IsZero() {
		return "", fmt.Errorf("the library knows no digest %q", name)
	}
	data := t.inv.Base64("data_b64")
	dest := t.lend(longestDigest, nil, "the digest")
	length := t.lendCell(cfunc.Word{Type: cfunc.Int}, "the digest's length")
	if t.call("EVP_Digest", cfunc.Int, t.input(data), cfunc.Integer(len(data)), dest.Address(), length.Address(), algorithm, null).Int() != 1 {
		return "", fmt.Errorf("EVP_Digest failed for %s", name)
	}
	expected, _ := value.DecodeHex(t.inv.Text("expected_hex"))
	want, got := hex.EncodeToString(expected), hex.EncodeToString(t.written("EVP_Digest", dest, length.Load().Int()))
	if got != want {
		return "", differs(name+" gave", want, got, "expected_hex")
	}
	return name + " gave " + got, nil
}

// openSSLName translates hashlib's name for an algorithm, so that one vector
// serves both backends.
func openSSLName(name string) string {
	return strings.NewReplacer("shake_", "shake", "blake2b", "blake2b512", "blake2s", "blake2s256", "_", "-").Replace(name)
}
