package kinds

var (
	setup = optional("setup", listOf(structOf(fields(
		required("path", &Type{Form: SandboxPath}, "Where the file or folder goes, inside the sandbox.", "sub/a.txt"),
		optional("content", text, "The file's text.", `"hello\n"`),
		optional("content_b64", base64, "The file's bytes.", "AP8="),
		optional("dir", boolean, "Make a folder.", "true"),
	))), "The files and folders that the sandbox starts with.", `[{path: a.txt, content: "hello\n"}]`)

	environment = optional("env", mapOf(word), "Environment variables to set; null unsets one.", "{LC_ALL: C}")

	commandRun = fields(
		optional("args", listOf(word), "The command's arguments. No shell reads them.", `["--version"]`),
		optional("stdin_b64", base64, "The bytes of standard input, which is otherwise empty.", "YWJj"),
		optional("stdin", text, "The text of standard input.", `"abc\n"`).added(),
		environment.added(),
		setup.added(),
	)

	outputRun = commandRun.with(
		optional("expected_exit", integer, "The exit status. Without it, output from a command that failed is a weak pass.", "1").
			expected().also("expected_exit_code").added(),
	)

	expectedSubstring = required("expected_substring", notEmpty(text), "The text to find.", "usage").expected()
)

func shellExample(fields string) Example { return Example{Backend: "cli(sh)", Fields: fields} }

var commandKinds = []*Kind{
	{
		Name: "cli_exits_with", On: Command, Calls: calls(),
		Doc:     "Runs the command and compares its exit status.",
		Record:  commandRun.with(required("expected_exit", integer, "The exit status.", "0").expected().or("expected_exit_code")),
		Example: shellExample("args: [-c, exit 3]\nexpected_exit: 3"),
	},
	{
		Name: "cli_stdout_eq", On: Command, Calls: calls(),
		Doc: "Runs the command and compares its standard output.",
		Record: outputRun.with(
			optional("expected", text, "The output, without trailing white space.", "hello").expected(),
			optional("expected_output", text, "The output, exactly.", `"hello\n"`).expected().pageOnly(),
			tolerance,
		).oneOf("expected", "expected_output"),
		Example: shellExample("args: [-c, echo hello]\nexpected: hello"),
	},
	{
		Name: "cli_stdout_contains", On: Command, Calls: calls(),
		Doc:     "Runs the command, whose standard output must contain a text.",
		Record:  outputRun.with(expectedSubstring),
		Example: shellExample("args: [-c, echo one two]\nexpected_substring: two"),
	},
	{
		Name: "cli_stderr_contains", On: Command, Calls: calls(),
		Doc:     "Runs the command, whose standard error must contain a text.",
		Record:  outputRun.with(expectedSubstring),
		Example: shellExample("args: [-c, \"echo oops >&2\"]\nexpected_substring: oops"),
	},
	{
		Name: "cli_stdout_matches", On: Command, Calls: calls(),
		Doc: "Runs the command and searches its standard output with a regular expression in Python's syntax.",
		Record: outputRun.with(
			required("pattern", notEmpty(&Type{Form: Regex}), "The regular expression. Single quotes keep its backslashes.",
				`'\d+\.\d+'`).or("expected_regex"),
			optional("multiline", boolean, "Let `^` and `$` match at every line.", "true"),
		),
		Example: shellExample("args: [-c, echo tool 2.14]\npattern: '^tool \\d+\\.\\d+$'"),
	},
}
