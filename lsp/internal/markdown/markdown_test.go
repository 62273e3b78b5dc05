package markdown

import "testing"

func TestJSDocLinks(t *testing.T) {
	for prose, want := range map[string]string{
		"See {@link Cart#add}, and {@linkcode\nparse}.": "See `Cart#add`, and `parse`.",
		"{@link Cart|the cart} or {@link Cart a cart}":  "the cart or a cart",
		"[The manual]{@link https://example.org/a}":     "The manual (`https://example.org/a`)",
		"@see {@link parse}":                            "```text\n@see `parse`\n```",
		"{@link a [click](command:run)}":                "`[click](command:run)`",
	} {
		if got := Quote(prose); got != want {
			t.Errorf("%q: got %q, want %q", prose, got, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for got, want := range map[string]string{
		Code("[a](b)"):                   "`[a](b)`",
		Code("`a`` <b>"):                 "``` `a`` <b> ```",
		Code("a\n\n# b\x1b\u202e"):       "`a\\n\\n# b\\x1b\\u202e`",
		Block("text", "a\r\n````\n\rb"):  "`````text\na\n````\n\\rb\n`````",
		Unlinked("[click](command:run)"): "[click] (command:run)",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
