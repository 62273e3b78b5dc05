package plan

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Program is a plan translated into Python or JavaScript, for the worker to compile and run. To rule out code
// injection, the only text from the spec in the code is variable names, which Identifier makes safe. All other text
// travels in Consts, so plans that differ only in their literals share the same code.
type Program struct {
	code []byte
	// Consts holds the literals and the attribute names. The code refers to them by index.
	Consts value.List
	// Steps has the ID of the step on each line, or -1.
	Steps []int
}

// Line starts a line of code for a step.
func (p *Program) Line(id, indent int) {
	if len(p.Steps) > 0 {
		p.code = append(p.code, '\n')
	}
	for range indent {
		p.code = append(p.code, ' ')
	}
	p.Steps = append(p.Steps, id)
}

// Write adds code to the line.
func (p *Program) Write(code ...string) {
	for _, part := range code {
		p.code = append(p.code, part...)
	}
}

// Number adds an integer to the line.
func (p *Program) Number(n int) { p.code = strconv.AppendInt(p.code, int64(n), 10) }

// Const appends v to Consts and writes the code that reads it back. list is the name of Consts in the code.
func (p *Program) Const(list string, v value.Value) {
	p.Write(list, "[")
	p.Number(len(p.Consts))
	p.Write("]")
	p.Consts = append(p.Consts, v)
}

// Cut returns the code that was written since the last Cut.
func (p *Program) Cut() string {
	code := string(p.code)
	p.code = p.code[:0]
	return code
}

// Locate maps a fault from lines of the generated code back to steps. It fills in Step if that is unknown, and replaces
// the line numbers in the trace with step IDs.
func (p *Program) Locate(fault *Fault, line int) {
	if fault.Step < 0 {
		fault.Step = p.stepAt(line)
	}
	fault.Trace = MapFrames(fault.Trace, func(line int) (string, int) { return CodeFile, max(0, p.stepAt(line)) })
}

// stepAt returns the ID of the step on a line, counted from 1, or -1.
func (p *Program) stepAt(line int) int {
	if line < 1 || line > len(p.Steps) {
		return -1
	}
	return p.Steps[line-1]
}

// Identifier returns a name that is safe to use for a variable in generated code. A name that is reserved or not plain
// ASCII is hex-encoded after prefix and a "v", and the temporary "#N" becomes prefix and N. The generator's own
// variables may start with prefix as long as no "v" or digit follows.
func Identifier(name, prefix string, reserved []string) string {
	if number, isTemporary := strings.CutPrefix(name, "#"); isTemporary {
		return prefix + number
	}
	isOdd := func(r rune) bool { return r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }
	isTaken := strings.HasPrefix(name, prefix) || slices.Contains(reserved, name)
	if name == "" || name[0] <= '9' || strings.ContainsFunc(name, isOdd) || isTaken {
		return prefix + "v" + hex.EncodeToString([]byte(name))
	}
	return name
}

// CodeFile is the file name that a Program has in tracebacks.
const CodeFile = "<steps>"

var framePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(CodeFile + `(", line |:)(\d+)(?::\d+)?`) })

// MapFrames rewrites the file and line of each frame in a trace that points into a Program.
func MapFrames(trace string, place func(number int) (file string, line int)) string {
	if !strings.Contains(trace, CodeFile) {
		return trace
	}
	return framePattern().ReplaceAllStringFunc(trace, func(frame string) string {
		parts := framePattern().FindStringSubmatch(frame)
		number, _ := strconv.Atoi(parts[2])
		file, line := place(number)
		return file + parts[1] + strconv.Itoa(line)
	})
}
