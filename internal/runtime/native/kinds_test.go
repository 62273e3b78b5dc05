package native_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

var (
	passes, fails = spectest.Passes, spectest.Fails
	libc          = spectest.Target{Backend: "ctypes(c)"}
)

// fixture builds testdata/fixture.c into a folder that only --lib-dir leads to.
func fixture(t *testing.T) spectest.Target {
	dir := t.TempDir()
	output, err := exec.Command(testenv.Tool(t, "cc"), "-shared", "-fPIC", "-pthread", "-o",
		filepath.Join(dir, "libfixture.so.4"), "testdata/fixture.c").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return spectest.Target{Backend: "ctypes(fixture)", Environment: runtime.Environment{LibDirs: []string{dir}}}
}

func TestZlibKinds(t *testing.T) {
	const crc = `function: crc32, arg_types: [int, bytes_b64, int], `
	const wire = `kind: wire_bytes, produce_via: compress2, produce_args: {data_b64: SGVsbG8=, level: 6, repeat: 3}, `
	spectest.Target{Backend: "ctypes(zlib)", Header: "constants: {codes: {Z_OK: 0, Z_DATA_ERROR: -3, Z_BUF_ERROR: -5}}"}.Expect(t,
		passes(`kind: call_eq, `+crc+`args: [0, aGVsbG8=, 5], expected: 907060870`),
		passes(`kind: call_eq, `+crc+`args: [0, YQ==, 1], expected: 3904355907`),
		passes(`kind: call_eq, function: adler32, args: [1, null, 0], arg_types: [int, null, int], expected: 1`),
		fails(`kind: call_eq, `+crc+`args: [0, aGVsbG8=, 5], expected: 1`, "crc32 returned 907060870, expected 1"),
		fails(`kind: call_eq, function: zlibVersoin, expected: 1`, "no symbol zlibVersoin; did you mean zlibVersion?"),

		passes(`kind: call_ge, function: compressBound, args: [1024], arg_types: [int], lower_bound: 1024`),
		fails(`kind: call_ge, function: compressBound, args: [1024], arg_types: [int], expected_min: 9999`, "expected at least 9999"),
		passes(`kind: call_ge, function: compressBound, src_b64: QQ==, src_repeat: 10000, compare_level: 9`),
		fails(`kind: call_ge, function: compressBound, src_b64: QQ==, compare_level: 99`, "compress2 returned -2"),

		spectest.Case{Fields: `kind: call_returns, function: deflate`, Status: runtime.Pass, Message: "it was not called"},
		fails(`kind: call_returns, function: nothing_like_it`, "no symbol nothing_like_it"),
		passes(`kind: call_returns, function: compress2, src_b64: SGVsbG8=, expected_return: Z_OK`),
		passes(`kind: call_returns, function: compress2, src_b64: SGVsbG8=, dst_capacity: 1, expected_return: Z_BUF_ERROR`),
		fails(`kind: call_returns, function: compress2, src_b64: SGVsbG8=, dst_capacity: 1, expected_return: Z_OK`,
			"returned -5, expected 0 (Z_OK)"),
		passes(`kind: call_returns, function: deflateEnd, args: [null], arg_types: ["null"], expected_return: -2`),

		passes(`kind: version_prefix, expected_prefix: "1."`),
		passes(`kind: version_prefix, function: zlibVersion, expected_prefix_b64: MS4=`),
		fails(`kind: version_prefix, expected_prefix: "9."`, `which does not start with "9."`),

		passes(`kind: roundtrip, data_b64: SGVsbG8gV29ybGQ=`),
		passes(`kind: roundtrip, inputs: [{label: empty, data_b64: ""}, {data_b64: QQ==, repeat: 100000}]`),

		passes(wire+`assertions: [{offset: 0, length: 2, python_check: "(data[0] * 256 + data[1]) % 31 == 0"}]`),
		passes(wire+`assertions: [{offset: -4, length: 4, python_check: "struct.unpack('>I', data)[0] == adler32_of_input"}]`),
		fails(wire+`assertions: [{description: magic, length: 2, python_check: "data == b'zz'"}]`,
			`assertion 1 (magic): data == b'zz' is false where data is "x\x9c"`),
		fails(wire+`assertions: [{offset: 999, python_check: "data[0] == 0"}]`, `where data is ""`),

		passes(`kind: error_on_bad_input, function: uncompress, bad_input_b64: YWJjZGVm, expected_return: Z_DATA_ERROR`),
		fails(`kind: error_on_bad_input, function: uncompress, bad_input_b64: eJxLTEoGAAJNASc=, expected_return: Z_DATA_ERROR`,
			"returned 0, expected -3"),

		passes(`kind: incremental_eq_oneshot, function: crc32, init_value: 0, chunks: [YQ==, "", YmM=], full_data_b64: YWJj`),
	)
}

func TestKindsCatchABrokenLibrary(t *testing.T) {
	fixture(t).Expect(t,
		fails(`kind: roundtrip, inputs: [{label: abc, data_b64: YWJj}]`, "abc: 3 bytes came back as 2"),
		fails(`kind: lz4_roundtrip, inputs_b64: [YWJj]`, "first differ at offset 2"),
		fails(`kind: call_ge, function: compressBound, src_b64: YWJj`, "returned 2, expected at least 3"),
		fails(`kind: call_ge, function: compressBound, src_b64: YWJj, compare_level: 9`, "compress2 reported"),
		fails(`kind: incremental_eq_oneshot, function: forgetful, init_value: 0, chunks: [YQ==, YmM=], full_data_b64: YWJj`,
			"gave 2 over the chunks, but 3 in one call"),
		// Two missing results must not pass for two equal ones.
		fails(`kind: incremental_eq_oneshot, function: absent, init_value: 0, chunks: [YWJj], full_data_b64: YWJj`, "no symbol absent"),
		fails(`kind: pcre2_match, pattern_b64: YQ==, subject_b64: YQ==, expected_rc: 0`, "no symbol pcre2_compile_8"),
	)
}

func TestRecipes(t *testing.T) {
	spectest.Target{Backend: "ctypes(lz4)"}.Expect(t, passes(`kind: lz4_roundtrip, inputs_b64: ["", YWJj, YWFhYWFhYWFhYWFhYWFhYWFhYWFh]`))
	spectest.Target{Backend: "ctypes(pcre2-8)"}.Expect(t,
		passes(`kind: pcre2_match, pattern_b64: KGIp, subject_b64: YWJj, expected_rc: 2`),
		fails(`kind: pcre2_match, pattern_b64: eA==, subject_b64: YWJj, expected_rc: 1`, "returned -1, expected 1"),
		fails(`kind: pcre2_match, pattern_b64: KA==, subject_b64: YWJj, expected_rc: -1`, "missing closing parenthesis at offset 1"),
	)
	spectest.Target{Backend: "ctypes(crypto)"}.Expect(t,
		passes(`kind: hash_known_vector, algorithm: md5, data_b64: YWJj, expected_hex: 900150983CD24FB0D6963F7D28E17F72`),
		passes(`kind: hash_known_vector, algorithm: sha3_224, data_b64: "", expected_hex: `+
			`6b4e03423667dbb73b6e15454f0eb1abd4597f9a1b078e3f5b5a6bc7`),
		fails(`kind: hash_known_vector, algorithm: md5, data_b64: YWJj, expected_hex: "9001"`, "md5 gave"),
		fails(`kind: hash_known_vector, algorithm: md99, data_b64: YWJj, expected_hex: "9001"`, `knows no digest "md99"`),
		passes(`kind: version_prefix, function: OpenSSL_version, expected_prefix: OpenSSL`),
	)
}

func TestTypes(t *testing.T) {
	const call = "kind: call_eq, function: "
	fixture(t).Expect(t,
		passes(call+`negate8, args: [5], arg_types: [c_int8], restype: c_int8, expected: -5`),
		passes(call+`negate8, args: [5], arg_types: [c_int8], restype: c_uint8, expected: 251`),
		passes(call+`invert16, args: [1], arg_types: [c_uint16], restype: c_uint16, expected: 65534`),
		passes(call+`invert64, args: [1], arg_types: [c_uint64], restype: c_uint64, expected: 18446744073709551614`),
		fails(call+`invert64, args: [1], arg_types: [c_uint64], restype: c_uint64, expected: 18446744073709551615`,
			"returned 18446744073709551614"),
		fails(call+`invert64, args: [1], arg_types: [size_t], expected: 18446744073709551614`, "with no restype, the result is read as a C int"),
		fails(`kind: call_ge, function: invert64, args: [1], arg_types: [size_t], restype: c_size_t, expected_min: 18446744073709551615`,
			"expected at least"),
		passes(call+`halve, args: [3], arg_types: [c_float], restype: c_float, expected: 1.5`),
		passes(call+`halve, args: [.nan], arg_types: [c_float], restype: c_float, expected: .nan`),
		fails(`kind: call_ge, function: halve, args: [.nan], arg_types: [c_float], restype: c_float, expected_min: 0`, "returned nan"),
		passes(call+`halve, args: [0.2], arg_types: [c_float], restype: c_float, expected: 0.1, tolerance: 1e-6`),
		fails(call+`halve, args: [0.2], arg_types: [c_float], restype: c_float, expected: 0.1, tolerance: 1e-12`, "within 1e-12"),
		passes(call+`mix, args: [-1, 0.5, 2, 0.25, 3, 4, 5, 6, 7, -8], restype: c_double, expected: 18.75,
			arg_types: [c_int8, c_double, c_uint16, c_float, c_int64, c_int, c_int, c_int, c_int, c_int8]`),
		passes(call+`fixture_version, restype: c_char_p, expected: "4.5.6"`),
		passes(call+`fixture_version, restype: c_char_p, expected: !ascii 4.5.6`),
		passes(`kind: version_prefix, expected_prefix: "4.5"`),
	)
}

func TestChains(t *testing.T) {
	const (
		chain  = "kind: ctypes_chain_eq, chain: "
		strtol = chain + `[{function: strtol, args: [12abc, {out: c_char_p, as: rest}, 10], arg_types: [c_char_p, c_void_p, c_int], ` +
			`restype: c_long}], `
		strcpy = chain + `[{function: strcpy, args: [{buffer: 4, as: copy}, ab], arg_types: [c_char_p, c_char_p], restype: void}], ` +
			`compare_capture: copy, `
		missing = chain + `[{function: strchr, args: [abc, 120], arg_types: [c_char_p, c_int], restype: c_char_p}], `
	)
	libc.Expect(t,
		passes(strtol+`expected: 12`),
		passes(strtol+`compare_capture: rest, expected: abc`),
		fails(strtol+`compare_capture: rest, expected_b64: YWI=`, `rest is "abc", expected "ab"`),
		passes(strcpy+`expected: ab`),
		passes(strcpy+`expected_b64: YWIAAA==`),
		passes(strcpy+`compare_length: 1, expected_b64: YQ==`),
		passes(missing+`expected: 0`),
		fails(missing+`expected_b64: ""`, "returned NULL"),
		fails(missing+`expected_prefix_b64: YQ==`, "returned NULL"),
		// The string is read before it is freed.
		passes(chain+`[{function: strdup, args: [hello], arg_types: [c_char_p], restype: c_char_p, capture: s, compare: true},
			{function: free, args: [{capture: s}], arg_types: [c_void_p], restype: void}], expected: hello`),
		// strsep moves the pointer in a cell along a buffer.
		passes(chain+`[{function: strlen, args: [{buffer: 8, value: "a,b,c", as: text}], arg_types: [c_char_p]},
			{function: strsep, args: [{out: c_char_p, value: {capture: text}, as: rest}, ","], arg_types: [c_void_p, c_char_p], restype: c_char_p},
			{function: strsep, args: [{address_of: rest}, ","], arg_types: [c_void_p, c_char_p], restype: c_char_p}],
			compare_capture: rest, expected: c`),
		fails(chain+`[{function: atoi, args: ["99"], arg_types: [c_char_p], capture: n},
			{function: strlen, args: [{buffer: 4, as: b}], arg_types: [c_char_p]}],
			compare_capture: b, compare_length: n, expected: ""`, "compare_length is 99, but the buffer has 4 bytes"),
	)
}

func TestSandboxChain(t *testing.T) {
	const open = `kind: ctypes_sandbox_chain_eq, setup: [{path: a/trace.pcap, content_b64: 1MOyoQIABAAAAAAAAAAAAP//AAABAAAA}],
		chain: [{function: pcap_open_offline, restype: c_void_p, args: [{sandbox_path: FILE}, {errbuf: 256}],
		arg_types: [c_char_p, c_char_p], capture: handle},
		{function: pcap_datalink, args: [{capture: handle}], arg_types: [c_void_p], compare: true},
		{function: pcap_close, args: [{capture: handle}], arg_types: [c_void_p]}], expected: 1`
	results := spectest.Target{Backend: "ctypes(pcap)"}.Expect(t,
		passes(strings.Replace(open, "FILE", "a/trace.pcap", 1)),
		fails(strings.Replace(open, "FILE", "absent.pcap", 1), "SIGSEGV"),
	)
	evidence := results[1].Evidence
	if !strings.Contains(evidence.Output, "handle is NULL") || !strings.Contains(evidence.Call, "; pcap_datalink(handle);") {
		t.Errorf("the crash is not explained: %+v", evidence)
	}
}

func TestOverruns(t *testing.T) {
	const scribble = `kind: ctypes_chain_eq, chain: [{function: scribble, args: [BUFFER, 9], arg_types: [c_char_p, c_int], ` +
		`restype: void}, {function: halve, args: [2], arg_types: [c_float], restype: c_float}], expected: 1`
	results := fixture(t).Expect(t,
		passes(strings.Replace(scribble, "BUFFER", "{errbuf: 8}", 1)),
		passes(strings.Replace(scribble, "BUFFER", "{buffer: 9}", 1)),
		fails(strings.Replace(scribble, "BUFFER", "{buffer: 8, as: small}", 1), "wrote past the 8 bytes of small"),
		fails(strings.Replace(scribble, "BUFFER", "{out: c_int}", 1), "wrote past the 4 bytes"),
	)
	if evidence := results[0].Evidence; evidence == nil || !strings.Contains(evidence.Warning, "wrote past") {
		t.Errorf("an overrun errbuf gave no warning: %+v", evidence)
	}
}

func TestFaultsCostOneInvariant(t *testing.T) {
	after := passes(`kind: call_eq, function: abs, args: [-3], arg_types: [int], expected: 3`)
	results := libc.Expect(t,
		fails(`kind: call_eq, function: abort, expected: 0`, "killed by SIGABRT"), after,
		fails(`kind: call_returns, function: strlen, args: [null], arg_types: [c_char_p]`, "killed by SIGSEGV"), after,
		fails(`kind: call_returns, function: exit, args: [0], arg_types: [int]`, "exited with status 0"), after,
		fails(`kind: call_returns, function: sleep, args: [600], arg_types: [int], timeout: 0.2`, "timed out"), after,
		fails(`kind: call_eq, function: puts, args: [printed], arg_types: [c_char_p], expected: -7`, "expected -7"),
	)
	if got := results[2].Evidence; got.Signal != "SIGSEGV" || got.Call != "strlen(NULL)" {
		t.Errorf("evidence of a crash: %+v", got)
	}
	if got := results[8].Evidence; got.Output != "printed\n" || got.Mismatch.Field != "expected" {
		t.Errorf("evidence of a mismatch: %+v", got)
	}
}
