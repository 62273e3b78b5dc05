package codes

import "github.com/zsdl-lang/zsdl/grammar/source"

// The codes that come from the loaded library, and never from the checker.
var (
	UnknownName = &Code{Name: "unknown-name", Severity: source.Error, Tolerable: true,
		Summary: "The library has no such module, function, method, keyword, exception or symbol.",
		Doc: "Only `zsdl check --load` and an editor with introspection report it. It is not reported if the library could create the " +
			"name at run time, or if the invariant has a `skip_if`.",
	}
	WrongArguments = &Code{Name: "wrong-arguments", Severity: source.Warning,
		Summary: "A call lacks an argument, has one too many, or names a keyword that the function does not take.",
		Doc: "Only an editor with a type engine reports it, and not where the call may be meant to raise. On Node it is " +
			"reported only for too few arguments to one of Node's own functions.",
	}
	NotLoaded = &Code{Name: "not-loaded", Severity: source.Warning,
		Summary: "The library or its C header could not be loaded, so the spec was not checked against it.",
		Doc: "Only `zsdl check --load` and an editor report it; for a library, the editor needs introspection. " +
			"A header that is not installed gets only a hint.",
	}
	WrongPrototype = &Code{Name: "wrong-prototype", Severity: source.Warning,
		Summary: "`arg_types` or `restype` disagrees with the function's prototype in `api_header`.",
		Doc: "Only `zsdl check --load` and an editor report it. They compare the number of arguments, the kind and width of each, and " +
			"whether the result is signed. `int` and `size_t` match any integer or pointer.",
	}
)

// NeedsLibrary reports whether a code is one of those.
func NeedsLibrary(name string) bool {
	return name == UnknownName.Name || name == NotLoaded.Name || name == WrongPrototype.Name || name == WrongArguments.Name
}
