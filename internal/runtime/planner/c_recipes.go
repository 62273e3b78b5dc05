package planner

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"hash/adler32"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// This file has the kinds that are a fixed series of calls to zlib, LZ4, PCRE2 or libcrypto.

const (
	defaultLevel = -1
	// uncompressRoom is the size of the output buffer when decompressing bad input.
	uncompressRoom = 1 << 20
	unchanged      = "every input came back unchanged"
)

var null = plan.Const(nil)

// roomFor is more than any compressor needs for size bytes. The library's own
// bound is not used, since that is under test too.
func roomFor(size int) int { return size + size/4 + 1024 }

func (b builder) repeated(data []byte, times int64) value.Bytes {
	if int64(len(data))*times > kinds.MaxBuffer {
		b.Refuse("%d bytes repeated %d times exceed the limit of %d MiB", len(data), times, kinds.MaxBuffer>>20)
		return nil
	}
	return bytes.Repeat(data, int(times))
}

// requireCode ends the plan unless `result operator 0` holds. prefix starts the message.
func (b builder) requireCode(result plan.Expr, operator, prefix, function string) {
	b.Require(result.Binary(operator, number(0)), func(shown []plan.Seen) string {
		return fmt.Sprintf("%s%s returned %v", prefix, function, shown[0].Value)
	}, result)
}

func reported(function string, dest, length plan.Expr) plan.Expr {
	return written(dest, length, strings.ReplaceAll(function, "%", "%%")+" reported %s bytes in a buffer of %d")
}

// transform calls function(dest, &destLen, source, sourceLen, extra…), the shape of compress,
// compress2 and uncompress. output has a meaning only if code is 0.
func (b builder) transform(function string, source plan.Expr, capacity int, extra ...plan.Expr) (code, output plan.Expr) {
	source = b.Do(source)
	dest := b.Do(buffer(capacity, nil, "the output buffer of "+function))
	size := b.Do(cell("c_ulong", "the output length of "+function, number(capacity)))
	code = b.Do(symbol(function, "c_int").Call(append([]plan.Expr{dest, size, input(source), length(source)}, extra...)...))
	return code, reported(function, dest, size.Get("value"))
}

// compressed compresses source and returns the output. It passes the level even to `compress`, which ignores it.
func (b builder) compressed(prefix, function string, source value.Bytes, level int64) plan.Expr {
	code, output := b.transform(function, plan.Const(source), roomFor(len(source)), number(level))
	b.requireCode(code, "==", prefix, function)
	return b.Do(output)
}

func (b builder) zlibRoundTrip() {
	inputs := b.inv.List("inputs")
	if b.inv.Given("data_b64") {
		inputs = value.List{value.MapOf("data_b64", b.inv.Get("data_b64"))}
	}
	for i, item := range inputs {
		given, label := item.(*value.Map), fmt.Sprintf("input %d", i+1)
		if name := given.Get("label"); name != nil {
			label = value.Str(name)
		}
		source := b.repeated(given.Base64("data_b64"), given.Int("repeat", 1))
		code, unpacked := b.transform("uncompress", b.compressed(label+": ", "compress", source, defaultLevel), roomFor(len(source)))
		b.requireCode(code, "==", label+": ", "uncompress")
		b.Compare(judge.Restored(label), unpacked, plan.Const(source))
	}
	b.Passed = unchanged
}

func (b builder) badInput() {
	function := b.inv.Text("function")
	code, _ := b.transform(function, plan.Const(b.data("bad_input_b64")), uncompressRoom)
	b.Observe(b.code(function, "expected_return"), code)
}

func (b builder) wireBytes() {
	given := b.inv.Map("produce_args")
	source := b.repeated(given.Base64("data_b64"), given.Int("repeat", 1))
	b.Observe(func(s plan.Sighting) judge.Verdict {
		output, isBytes := s.Values[0].Value.(value.Bytes)
		if !isBytes {
			return judge.Fail("the output is %v", s.Values[0].Value)
		}
		for i, item := range b.inv.List("assertions") {
			assertion, about := item.(*value.Map), ""
			if description := assertion.Get("description"); description != nil {
				about = " (" + value.Str(description) + ")"
			}
			if err := holds(assertion, output, adler32.Checksum(source)); err != nil {
				return judge.Fail("assertion %d%s: %v", i+1, about, err)
			}
		}
		return judge.Pass("every assertion holds of the %d bytes", len(output))
	}, b.compressed("", b.inv.Text("produce_via"), source, given.Int("level", defaultLevel)))
}

// holds tests one assertion of `wire_bytes`. As with a Python slice, an offset or length out of range is clamped.
func holds(assertion *value.Map, output value.Bytes, checksum uint32) error {
	size := int64(len(output))
	start := min(assertion.Int("offset", 0), size)
	if start < 0 {
		start = max(start+size, 0)
	}
	data := output[start:min(start+assertion.Int("length", size), size)]

	text := assertion.Text("python_check")
	check, problem := expr.ParseCheck(text)
	if problem != nil {
		return fmt.Errorf("%s: %s", text, problem.Message)
	}
	isTrue, err := check.Eval(data, checksum)
	switch {
	case err != nil:
		return fmt.Errorf("%s, where data is %s: %w", text, judge.Quote(data), err)
	case !isTrue:
		return fmt.Errorf("%s is false where data is %s", text, judge.Quote(data))
	}
	return nil
}

func (b builder) lz4RoundTrip() {
	for i, source := range b.dataList("inputs_b64") {
		label, data, capacity := fmt.Sprintf("input %d", i+1), plan.Const(source), roomFor(len(source))
		for _, function := range []string{"LZ4_compress_default", "LZ4_decompress_safe"} {
			dest := b.Do(buffer(capacity, nil, "the output buffer of "+function))
			size := b.Do(symbol(function, "c_int").Call(input(data), dest, length(data), number(capacity)))
			b.requireCode(size, ">=", label+": ", function)
			data = b.Do(reported(function, dest, size))
		}
		b.Compare(judge.Restored(label), data, plan.Const(source))
	}
	b.Passed = unchanged
}

func (b builder) pcre2Match() {
	const room = 256
	pattern, subject := plan.Const(b.data("pattern_b64")), plan.Const(b.data("subject_b64"))
	errorCode, offset := b.Do(cell("c_int", "the error code")), b.Do(cell("c_size_t", "the error offset"))
	code := b.Do(symbol("pcre2_compile_8", "c_void_p").Call(input(pattern), length(pattern), null, errorCode, offset, null))
	reason := b.Do(buffer(room, nil, "the error message"))
	b.Require(code.Binary("!=", null), func(shown []plan.Seen) string {
		return fmt.Sprintf("the pattern %s does not compile: %s at offset %v",
			judge.Quote(pattern.Detail), upToZero(shown[1].Value), shown[2].Value)
	}, symbol("pcre2_get_error_message_8", "c_int").Call(errorCode.Get("value"), reason, number(room)), reason, offset.Get("value"))
	match := b.Do(symbol("pcre2_match_data_create_from_pattern_8", "c_void_p").Call(code, null))
	b.Observe(b.code("pcre2_match_8", "expected_rc"),
		symbol("pcre2_match_8", "c_int").Call(code, input(subject), length(subject), null, null, match, null))
	b.Do(symbol("pcre2_match_data_free_8", "void").Call(match))
	b.Do(symbol("pcre2_code_free_8", "void").Call(code))
}

// openSSLNames translates hashlib's names for algorithms, so that one vector serves both backends.
var openSSLNames = strings.NewReplacer("shake_", "shake", "blake2b", "blake2b512", "blake2s", "blake2s256", "_", "-")

func (b builder) evpDigest() {
	const longestDigest = 64 // EVP_MAX_MD_SIZE
	name, data := b.inv.Text("algorithm"), plan.Const(b.data("data_b64"))
	lookUp := func(name string) plan.Expr { return symbol("EVP_get_digestbyname", "c_void_p").Call(plan.Const(name)) }
	algorithm := b.Do(lookUp(name).Binary("or", lookUp(openSSLNames.Replace(name))))
	b.Require(algorithm.Binary("!=", null), func([]plan.Seen) string { return fmt.Sprintf("the library knows no digest %q", name) })
	dest, size := b.Do(buffer(longestDigest, nil, "the digest")), b.Do(cell("c_int", "the digest's length"))
	done := symbol("EVP_Digest", "c_int").Call(input(data), length(data), dest, size, algorithm, null)
	b.Require(done.Binary("==", number(1)), func([]plan.Seen) string { return "EVP_Digest failed for " + name })
	equal := b.digest()
	equal.Subject = name + " gave"
	b.Observe(judge.Expectation(equal.Judge).Reading(func(digest value.Value) value.Value {
		data, _ := value.Data(digest)
		return hex.EncodeToString(data)
	}), reported("EVP_Digest", dest, size.Get("value")))
}
