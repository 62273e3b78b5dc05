// Package codes is the table of diagnostic codes. A code keeps its name and its
// meaning in every release. Each entry's examples run as tests.
package codes

import "github.com/zsdl-lang/zsdl/grammar/source"

// Code describes one kind of diagnostic.
type Code struct {
	Name string
	// Severity is the default, which zsdl.toml can change.
	Severity source.Severity
	// Tolerable marks an error past which a spec can still run, once the error
	// is ignored or lowered to a warning.
	Tolerable bool
	// Summary is one line, and Doc the rest of the manual entry, in Markdown.
	Summary, Doc string
	// Bad is a whole spec that gets the diagnostic, and Good the same spec
	// mended. They are checked as example.zspec.zsdl, with Compat for
	// NotPortable. A code that no short spec can show has neither.
	Bad, Good string
}

// All lists the codes in the order of the reference.
var All = []*Code{
	Syntax, NeedsQuotes, BadEscape, TabIndent, SecondDocument, BadTag, UndefinedAlias, Encoding, Limit, NotASpec,
	MissingHeader, NestedHeader, UnknownBackend, BadVersionRange, NoInvariants, UnknownBlock, DuplicateKey, DuplicateID,
	UnknownKind, WrongBackend, MissingField, DroppedCheck, WrongType, UnknownChoice, ConflictingFields, ArgumentCount, RowLength,
	UndefinedColumn, UndefinedCapture, UndefinedConstant, BadBytes, BadRegex, BadCall, BadSteps, BadAccessPath, BadSkipIf,
	BadPythonCheck, BadSandboxPath, BadCorpus, NoAnswer, BadBinding, BadModel, Config, UnknownName, WrongArguments,
	UnknownField, IgnoredField, CannotFail, CannotPass, AlwaysSkipped, UnknownPlatform, VersionAsText, SurprisingScalar, SmartQuotes,
	NameMismatch, SectionOrder, BadIgnore, NotPortable, ComputedMarker, BadParameterType, NeverEqual, NotLoaded,
	WrongPrototype,
}

// Lookup returns the code of that name, or nil.
func Lookup(name string) *Code {
	for _, code := range All {
		if code.Name == name {
			return code
		}
	}
	return nil
}

// Names returns the name of every code.
func Names() []string {
	names := make([]string, len(All))
	for i, code := range All {
		names[i] = code.Name
	}
	return names
}

// The examples are constants, so that the table costs nothing at start-up.
const (
	nameAndVersion = "spec: example\nversion: \">=1\"\n"
	provenance     = "provenance: {derived_from: [the manual]}\n\n"

	onPython = nameAndVersion + "backend: python_module(math)\n" + provenance
	onZlib   = nameAndVersion + "backend: ctypes(z)\n" + provenance
	onShell  = nameAndVersion + "backend: cli(sh)\n" + provenance
	onNode   = nameAndVersion + "backend: node(path)\n" + provenance

	floor     = "invariant floor.half:\n  call: floor(1.5)\n  eq: 1\n"
	longFloor = "invariant floor.half:\n  kind: python_call_eq\n  function: floor\n"
	table     = "table floor:\n  kind: python_call_eq\n  function: floor\n  columns: [id, args, expected]\n"
	matches   = "invariant echo.number:\n  kind: cli_stdout_matches\n  args: [-c, echo 42]\n"
	echo      = "invariant echo.word:\n  kind: cli_stdout_eq\n  args: [-c, echo hi]\n"
	crc       = "invariant crc32.abc:\n  kind: call_eq\n  function: crc32\n  expected: 891568578\n"
)
