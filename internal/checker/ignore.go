package checker

import (
	"sort"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// ignore is one code of a `# zsdl: ignore[code, …]` comment.
type ignore struct {
	at source.Span
	// covers is the line that the comment ends, or the next line of code if the comment stands alone. If a block starts
	// on that line, it is the whole block.
	covers source.Span
	used   bool
}

// ignoreKey groups the ignores so that the spans within a group are sorted and never nest, which allows a binary
// search.
type ignoreKey struct {
	code       string
	wholeBlock bool
}

func (c *checker) readIgnores() {
	var covers source.Span
	var wholeBlock bool
	for _, comment := range c.tree.Comments {
		directive, ok := strings.CutPrefix(strings.TrimLeft(c.file.Slice(comment), "# \t"), "zsdl:")
		directive = strings.TrimLeft(directive, " \t")
		if !ok || !strings.HasPrefix(directive, "ignore") {
			continue
		}
		list, opened := strings.CutPrefix(directive, "ignore[")
		names, _, closed := strings.Cut(list, "]")
		if !opened || !closed {
			c.reportf(codes.BadIgnore, place{c.file, comment}, "name what to ignore, as in `# zsdl: ignore[unknown-field]`")
			continue
		}
		if comment.Start >= covers.Start { // Consecutive comments cover the same line, so reuse it.
			covers, wholeBlock = c.coveredBy(comment)
		}
		offset := comment.End - len(list)
		for written := range strings.SplitSeq(names, ",") {
			name := strings.TrimSpace(written)
			start := offset + strings.Index(written, name)
			c.addIgnore(ignoreKey{name, wholeBlock}, &ignore{at: source.Span{Start: start, End: start + len(name)}, covers: covers})
			offset += len(written) + len(",")
		}
	}
}

func (c *checker) addIgnore(key ignoreKey, ig *ignore) {
	if codes.Lookup(key.code) == nil {
		d := diagnostic(codes.BadIgnore, place{c.file, ig.at}, "no diagnostic has the code `%s`", key.code)
		c.reportUnknown(d, key.code, codes.Names(), "")
		return
	}
	if c.ignores == nil {
		c.ignores = map[ignoreKey][]*ignore{}
	}
	c.ignores[key] = append(c.ignores[key], ig)
}

func (c *checker) coveredBy(comment source.Span) (covers source.Span, wholeBlock bool) {
	number := c.file.LineAt(comment.Start)
	for number < c.file.LineCount() {
		text := strings.TrimSpace(c.file.Slice(c.file.Line(number)))
		if text != "" && text[0] != '#' {
			break
		}
		number++
	}
	covers, blocks := c.file.Line(number), c.tree.Blocks
	next := sort.Search(len(blocks), func(i int) bool { return blocks[i].Span.Start >= covers.Start })
	wholeBlock = next < len(blocks) && blocks[next].Span.Start <= covers.End
	if wholeBlock {
		covers.End = max(covers.End, blocks[next].Span.End)
	}
	return covers, wholeBlock
}

func (c *checker) ignored(d source.Diagnostic) bool {
	for _, wholeBlock := range []bool{true, false} {
		group := c.ignores[ignoreKey{d.Code, wholeBlock}]
		i := sort.Search(len(group), func(i int) bool { return group[i].covers.End >= d.Span.Start })
		if d.File == c.file && i < len(group) && group[i].covers.Contains(d.Span.Start) {
			group[i].used = true
			return true
		}
	}
	return false
}

// reportUnusedIgnores reports the ignores that silenced nothing. It skips those for `bad-ignore`, since they may
// silence these very reports.
func (c *checker) reportUnusedIgnores() {
	for key, group := range c.ignores {
		if c.unreadable || key.code == codes.BadIgnore.Name || key.code == codes.NotPortable.Name && !c.options.Compat {
			continue
		}
		for _, ig := range group {
			if codes.NeedsLibrary(key.code) {
				spec.Ignore(c.spec, key.code, ig.covers)
			} else if !ig.used {
				c.reportf(codes.BadIgnore, place{c.file, ig.at}, "there is no `%s` here to ignore", key.code)
			}
		}
	}
}
