package codes

import "github.com/zsdl-lang/zsdl/grammar/source"

const floorCase = "\ninvariant floor: {kind: outcome, function: floor, args: [1.5], expected: 1}\n"

// What runs, but is probably not what was meant.
var (
	UnknownField = &Code{Name: "unknown-field", Severity: source.Warning,
		Summary: "A field is not known here, and is ignored.",
		Doc:     "The check runs without it, and so may check less than it seems to. Free text belongs in `notes` or a comment.",
		Bad:     onPython + floor + "  catgory: rounding\n",
		Good:    onPython + floor + "  category: rounding\n",
	}
	IgnoredField = &Code{Name: "ignored-field", Severity: source.Warning,
		Summary: "A known field has no effect without another.",
		Doc: "For example, `method_args` needs `method`, and `then_args` needs `then_call`. In Node kinds, each of `function`, `class` " +
			"and `factory` needs the matching `entry`.",
		Bad:  onPython + longFloor + "  args: [1.5]\n  method_args: [2]\n  expected: 1\n",
		Good: onPython + longFloor + "  args: [1.5]\n  method: bit_length\n  expected: 1\n",
	}
	CannotFail = &Code{Name: "cannot-fail", Severity: source.Warning,
		Summary: "A check passes whatever the library does.",
		Doc: "For example, every text contains the empty text and starts with it, and an empty list of inputs has no input that could " +
			"fail.",
		Bad:  onShell + matches + "  pattern: '\\d*'\n",
		Good: onShell + matches + "  pattern: '\\d+'\n",
	}
	CannotPass = &Code{Name: "cannot-pass", Severity: source.Warning,
		Summary: "A check fails whatever the library does.",
		Doc: "It may expect something that the kind never produces, such as trailing white space in `expected`, or text from a C function " +
			"that returns a number. Or a field that takes only a name may hold more, such as `trim()` for a Node method.",
		Bad:  onShell + echo + "  expected: \"hi\\n\"\n",
		Good: onShell + echo + "  expected_output: \"hi\\n\"\n",
	}
	BadParameterType = &Code{Name: "bad-parameter-type", Severity: source.Warning,
		Summary: "A search cannot make inputs for a parameter as it is declared.",
		Doc: "If a function has `outcome` cases or is searched, its `params` must be valid types and its `requires` a valid condition. " +
			"The spec can still be verified, but `zsdl corpus diff` and `zsdl synth` will not start.",
		Bad:  onPython + "functions: {floor: {params: {x: {type: float, maximum: 9}}}}\n" + floorCase,
		Good: onPython + "functions: {floor: {params: {x: {type: float, max: 9}}}}\n" + floorCase,
	}
	AlwaysSkipped = &Code{Name: "always-skipped", Severity: source.Warning,
		Summary: "`skip_if` is true on every platform and version.",
		Doc:     "Two `!=` joined by `or` are the usual cause.",
		Bad:     onPython + floor + "  skip_if: platform != \"linux\" or platform != \"darwin\"\n",
		Good:    onPython + floor + "  skip_if: platform not in (\"linux\", \"darwin\")\n",
	}
	UnknownPlatform = &Code{Name: "unknown-platform", Severity: source.Warning,
		Summary: "`skip_if` compares `platform` with a name that no platform has.",
		Doc:     "Platform names are lower case, with no version: `linux`, `darwin`, `freebsd`, `win32`.",
		Bad:     onPython + floor + "  skip_if: platform != \"Linux\"\n",
		Good:    onPython + floor + "  skip_if: platform != \"linux\"\n",
	}
	VersionAsText = &Code{Name: "version-as-text", Severity: source.Warning,
		Summary: "`skip_if` compares `lib_version` as text, and not as a version.",
		Doc:     "Text is ordered character by character, so 3.9 comes after 3.10. `semver_satisfies` orders versions by their numbers.",
		Bad:     onPython + floor + "  skip_if: lib_version < \"3.10\"\n",
		Good:    onPython + floor + "  skip_if: semver_satisfies(lib_version, \"<3.10\")\n",
	}
	SurprisingScalar = &Code{Name: "surprising-scalar", Severity: source.Warning,
		Summary: "YAML 1.1 reads this unquoted text in a way that you may not expect.",
		Doc: "`no` and `off` are false, `yes` and `on` are true, `010` is 8, `1:30` is 90, `1.10` is 1.1, and `1e3` is text. " +
			"`None`, `b'x'` and `(1, 2)` are text too, `#fff` is a comment, and `{a:1}` has one key and no value.",
		Bad:  onPython + longFloor + "  args: [010]\n  expected: 10\n",
		Good: onPython + longFloor + "  args: [10]\n  expected: 10\n",
	}
	SmartQuotes = &Code{Name: "smart-quotes", Severity: source.Warning,
		Summary: "Text is in typographic quotes, which become part of it.",
		Doc:     "Word processors and chat programs put them in place of `\"` and `'`.",
		Bad:     onPython + floor + "  category: “rounding”\n",
		Good:    onPython + floor + "  category: \"rounding\"\n",
	}
	NameMismatch = &Code{Name: "name-mismatch", Severity: source.Warning,
		Summary: "`spec` matches neither the file's name nor its folder's.",
		Doc: "Reports use `spec`, while the compiled file is named after the source file. A mismatch often means that a spec was " +
			"copied and not renamed.",
		Bad:  "spec: sample\nversion: \">=1\"\nbackend: python_module(math)\n" + provenance + floor,
		Good: onPython + floor,
	}
	SectionOrder = &Code{Name: "section-order", Severity: source.Warning,
		Summary: "A section is out of order.",
		Doc:     "The header comes first, then the doc sections, then the invariants and tables. `synthesis` may stand anywhere.",
		Bad:     onPython + floor + "\nerror_model: python_exceptions\n",
		Good:    onPython + "error_model: python_exceptions\n\n" + floor,
	}
	BadIgnore = &Code{Name: "bad-ignore", Severity: source.Warning,
		Summary: "An ignore comment is malformed, names an unknown code, or silences nothing.",
		Doc: "`# zsdl: ignore[code, …]` applies to its own line, or to the next line if the comment is alone on its line. If a top-level " +
			"block starts on that line, it applies to the whole block.",
		Bad:  onPython + floor + "  owner: maths  # zsdl: ignore[unknown-feild]\n",
		Good: onPython + floor + "  owner: maths  # zsdl: ignore[unknown-field]\n",
	}
	ComputedMarker = &Code{Name: "computed-marker", Severity: source.Warning,
		Summary: "The name of a model's marker is known only when the model runs.",
		Doc: "`zsdl synth` learns of such a marker only by reaching it, so it cannot report that it missed one. Write the name as a " +
			"literal, either in the marker's call or where its helper is called.",
	}
	NeverEqual = &Code{Name: "never-equal", Severity: source.Warning,
		Summary: "A model compares bytes with an integer or a string, which they never equal.",
		Doc: "Unlike in Python, indexing bytes gives bytes. Write `ord(data[i]) == 0` or `data[i] == b\"a\"`. `zsdl check` reports the " +
			"cases that are evident in the source, and `zsdl synth` those that it meets while running the model.",
	}
	NotPortable = &Code{Name: "not-portable", Severity: source.Warning,
		Summary: "The Theseus tools cannot run this.",
		Doc:     "Only `zsdl check --compat` reports it. It covers zsdl's additions, and the spellings that only the Theseus reference page has.",
		Bad:     onPython + floor + "  tolerance: 0.1\n",
		Good:    onPython + floor,
	}
)
