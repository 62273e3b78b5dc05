package codes

import "github.com/zsdl-lang/zsdl/grammar/source"

// Text that cannot be read. No rule or comment silences these.
var (
	Syntax = &Code{Name: "syntax", Severity: source.Error,
		Summary: "The text is not valid YAML or JSON.",
		Doc: "A syntax error affects only the table row or the top-level block that it is in. The rest is still checked, and still " +
			"runs.",
		Bad:  onPython + longFloor + "  args: [1.5\n  expected: 1\n",
		Good: onPython + longFloor + "  args: [1.5]\n  expected: 1\n",
	}
	NeedsQuotes = &Code{Name: "needs-quotes", Severity: source.Error,
		Summary: "Unquoted text contains a character that has a meaning in YAML.",
		Doc: "Unquoted text cannot contain `: ` or start with one of `> | @ % * &`. Inside a row, or any other brackets, it cannot " +
			"contain `[ ] { } , ?` either. Single quotes keep every character as it is. To put a single quote inside them, write it twice.",
		Bad:  onPython + "invariant fsum.keys:\n  call: fsum({1: 0, 2: 0})\n  eq: 3\n",
		Good: onPython + "invariant fsum.keys:\n  call: 'fsum({1: 0, 2: 0})'\n  eq: 3\n",
	}
	BadEscape = &Code{Name: "bad-escape", Severity: source.Error,
		Summary: "A backslash in double quotes does not start a known escape.",
		Doc:     "Regular expressions and Windows paths belong in single quotes, where a backslash is an ordinary character.",
		Bad:     onShell + matches + "  pattern: \"\\d+\"\n",
		Good:    onShell + matches + "  pattern: '\\d+'\n",
	}
	TabIndent = &Code{Name: "tab-indent", Severity: source.Error,
		Summary: "A tab indents a line.",
		Doc:     "YAML measures indentation in spaces. A tab between two tokens on a line is fine.",
		Bad:     onPython + "invariant floor.half:\n\tcall: floor(1.5)\n\teq: 1\n",
		Good:    onPython + floor,
	}
	SecondDocument = &Code{Name: "second-document", Severity: source.Error,
		Summary: "A `---` or `...` splits the file into several YAML documents.",
		Doc:     "A spec is one document, which may start with `---`. Separate its parts with a blank line or a comment.",
		Bad:     onPython + "---\n" + floor,
		Good:    onPython + floor,
	}
	BadTag = &Code{Name: "bad-tag", Severity: source.Error,
		Summary: "A tag is unknown, or does not fit its value.",
		Doc: "`!b64`, `!hex` and `!ascii` turn text into bytes, and `!tuple` turns a list into a tuple. YAML's `!!str`, `!!int`, " +
			"`!!float`, `!!bool`, `!!null`, `!!seq` and `!!map` work too.",
		Bad:  onPython + "invariant modf.half:\n  call: modf(1.5)\n  eq: !tupel [0.5, 1.0]\n",
		Good: onPython + "invariant modf.half:\n  call: modf(1.5)\n  eq: !tuple [0.5, 1.0]\n",
	}
	UndefinedAlias = &Code{Name: "undefined-alias", Severity: source.Error,
		Summary: "An alias has no anchor before it.",
		Doc:     "`*name` repeats the value that an earlier `&name` marks. Text that starts with `*` needs quotes.",
		Bad:     onPython + longFloor + "  args: [&one 1]\n  expected: *uno\n",
		Good:    onPython + longFloor + "  args: [&one 1]\n  expected: *one\n",
	}
	Encoding = &Code{Name: "encoding", Severity: source.Error,
		Summary: "The file is not in an encoding that zsdl reads.",
		Doc:     "Save it as UTF-8, with or without a byte order mark, or as UTF-16 with one.",
	}
	Limit = &Code{Name: "limit", Severity: source.Error,
		Summary: "The input exceeds one of zsdl's limits.",
		Doc:     "The message names the limit. The manual's page Limits (`docs/limits.md`) lists them all.",
		Bad:     onZlib + "invariant roundtrip.run:\n  kind: roundtrip\n  inputs: [{data_b64: QQ==, repeat: 1000000000}]\n",
		Good:    onZlib + "invariant roundtrip.run:\n  kind: roundtrip\n  inputs: [{data_b64: QQ==, repeat: 1000000}]\n",
	}
	NotASpec = &Code{Name: "not-a-spec", Severity: source.Error,
		Summary: "A JSON file is not a compiled spec of a known schema version.",
		Doc:     "zsdl reads `schema_version` \"0.1\" and \"0.2\". Compile the source again, or leave other JSON files out of the command.",
	}
)
