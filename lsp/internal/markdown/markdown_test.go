package markdown

import "testing"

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
