package cheader_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/cheader"
)

func read(t testing.TB, text string) (*cheader.Header, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.h"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return cheader.Read(cheader.Query{Name: "a.h", Library: "a", Dir: dir}, project.Stamps{})
}

// The compiler must accept, as true of the system's own headers, what is read from them.
func TestTheCompilerAgrees(t *testing.T) {
	header, err := read(t, "#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <errno.h>\n#include <fcntl.h>\n")
	if err != nil {
		t.Fatal(err)
	}
	claims := []string{"#define _GNU_SOURCE 1", `#include "a.h"`}
	claim := func(format string, args ...any) {
		claims = append(claims, fmt.Sprintf("_Static_assert(%s, %[1]q);", fmt.Sprintf(format, args...)))
	}
	delete(header.Functions, "getsubopt") // It takes a `char *const *`, which is shown without its `const`.
	for name, f := range header.Functions {
		claim("__builtin_types_compatible_p(__typeof__(%s), %s)", name, strings.Replace(f.Prototype(), name+"(", "(", 1))
		if t := f.Result.Scalar; t != nil && t.Class != kinds.CVoid {
			claim("sizeof(%s) == %d", f.Result.Written, t.Width()/8)
		}
		if t := f.Result.Scalar; t != nil && t.Class <= kinds.CUnsigned && f.Result.Constants == nil {
			claim("((%s)-1 < 0) == %d", f.Result.Written, map[kinds.CClass]int{kinds.CSigned: 1}[t.Class])
		}
	}
	for name, c := range header.Constants {
		if n, isInteger := c.Value.(int64); isInteger && !strings.HasPrefix(name, "_") {
			claim("(long long)(%s) == (long long)%dULL", name, uint64(n))
		}
	}
	if len(header.Functions) < 200 || len(header.Constants) < 200 || header.Structs["div_t"] == nil || header.Structs["tm"] == nil {
		t.Errorf("only %d functions, %d constants and %d structs", len(header.Functions), len(header.Constants), len(header.Structs))
	}
	compiler := exec.CommandContext(t.Context(), "cc", "-fsyntax-only", "-w", "-x", "c", "-I", filepath.Dir(header.Path), "-")
	compiler.Stdin = strings.NewReader(strings.Join(claims, "\n"))
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestComments(t *testing.T) {
	const text = `/* The licence. */

int bare(void);
/**
 * Above,
 * in two lines.
 */
unsigned
above(int a, /* the first */
      int b);
int beside(void); /* Beside. */
int after_beside(void);

int below(int a,
          int b);
/*
   Below.
*/

/**
 * Apart.
 */

int apart(void);

/// Slashes,
/// twice.
int slashes(void);
#define LIMIT 3 /**< A limit. */
#define URL "http://a"
enum {
  /* The first. */
  FIRST = (1 << 2),
  SECOND,
};
`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	inLatin1 := strings.Replace(text, "The licence.", "\xa9 1995", 1)
	onWindows, onOldMac := "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")
	for _, saved := range []string{text, onWindows, onOldMac, wide, inLatin1} {
		header, err := read(t, saved)
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{
			"bare": "", "apart": "Apart.", "above": "Above,\nin two lines.", "beside": "Beside.", "after_beside": "", "below": "Below.",
			"slashes": "Slashes,\ntwice.", "LIMIT": "= 3\n\nA limit.", "URL": "= 'http://a'\n\n", "FIRST": "= 4\n\nThe first.", "SECOND": "= 5\n\n",
		} {
			if got := header.Describe([]string{name}, nil).Doc; got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestOnlyPlainStructsAreLaidOut(t *testing.T) {
	header, err := read(t, `struct plain { char a; double b; struct plain *next; };
struct outer { char a; struct plain b; };
struct bits { int a : 3; };
struct array { char a[4]; };
struct __attribute__((packed)) packed { char a; int b; };
struct wide { char a; int b __attribute__((aligned(16))); };
struct either { union { int a; float b; }; };
struct opaque;
`)
	if err != nil {
		t.Fatal(err)
	}
	if len(header.Structs) != 2 || header.Structs["plain"] == nil || header.Structs["outer"] == nil {
		t.Errorf("got %v", header.Structs)
	}
}

func TestUnreadableHeaders(t *testing.T) {
	explosive := "#define A0 1+\n"
	for i := range 40 {
		explosive += fmt.Sprintf("#define A%d A%d A%[2]d\n", i+1, i)
	}
	for text, want := range map[string]string{
		"": "is empty", "i\x00n\x00t\x00": "UTF-16",
		"int f(;\n": "a.h:1", "#include <absent.h>\n": "absent.h", "#include \".\"\n": "could not be parsed",
		"#include \"a.h\"\n": "could not be parsed", explosive + "int a = A40 1;\n": "could not be parsed",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add("/* a */\nint f(int (*g)(char *), ...); // b\nenum { A };\n#line 900\nint g();\ntypedef struct s { int a; } s;")
	f.Fuzz(func(t *testing.T, text string) {
		header, err := read(t, text)
		if err != nil {
			return
		}
		for name, function := range header.Functions {
			if !strings.Contains(function.Prototype(), name+"(") {
				t.Errorf("%s is declared as %s", name, function.Prototype())
			}
		}
	})
}
