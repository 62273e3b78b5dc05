package checker

import (
	"slices"
	"sort"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/codes"
)

// ignore is one code of a `# zsdl: ignore[code, …]` comment.
type ignore struct {
	code string
	at   source.Span
	// covers is the comment's own line, or the next if it stands alone. Where a
	// block starts on that line, it is the whole block.
	covers source.Span
	used   bool
}

func (c *checker) readIgnores() {
	for _, comment := range c.tree.Comments {
		directive, ok := strings.CutPrefix(strings.TrimLeft(c.file.Slice(comment), "# \t"), "zsdl:")
		if directive = strings.TrimLeft(directive, " \t"); !ok || !strings.HasPrefix(directive, "ignore") {
			continue
		}
		list, opened := strings.CutPrefix(directive, "ignore[")
		names, _, closed := strings.Cut(list, "]")
		if !opened || !closed {
			c.reportf(codes.BadIgnore, place{c.file, comment}, "name what to ignore, as in `# zsdl: ignore[unknown-field]`")
			continue
		}
		offset, covers := comment.End-len(list), c.coveredBy(comment)
		for written := range strings.SplitSeq(names, ",") {
			name := strings.TrimSpace(written)
			start := offset + strings.Index(written, name)
			c.addIgnore(&ignore{code: name, at: source.Span{Start: start, End: start + len(name)}, covers: covers})
			offset += len(written) + len(",")
		}
	}
}

func (c *checker) addIgnore(ig *ignore) {
	if codes.Lookup(ig.code) != nil {
		c.ignores = append(c.ignores, ig)
		return
	}
	d := diagnostic(codes.BadIgnore, place{c.file, ig.at}, "no diagnostic has the code `%s`", ig.code)
	c.reportUnknown(d, ig.code, codes.Names(), "")
}

func (c *checker) coveredBy(comment source.Span) source.Span {
	number := c.file.LineAt(comment.Start)
	for number < c.file.LineCount() {
		if text := strings.TrimSpace(c.file.Slice(c.file.Line(number))); text != "" && text[0] != '#' {
			break
		}
		number++
	}
	covers, blocks := c.file.Line(number), c.tree.Blocks
	next := sort.Search(len(blocks), func(i int) bool { return blocks[i].Span.Start >= covers.Start })
	if next < len(blocks) && blocks[next].Span.Start <= covers.End {
		covers.End = max(covers.End, blocks[next].Span.End)
	}
	return covers
}

func (c *checker) ignored(d source.Diagnostic) bool {
	if d.File != c.file {
		return false
	}
	i := slices.IndexFunc(c.ignores, func(ig *ignore) bool { return ig.covers.Contains(d.Span.Start) && ig.code == d.Code })
	if i >= 0 {
		c.ignores[i].used = true
	}
	return i >= 0
}

func (c *checker) reportUnusedIgnores() {
	for _, ig := range c.ignores {
		if !ig.used && !c.unreadable && (ig.code != codes.NotPortable.Name || c.options.Compat) {
			c.reportf(codes.BadIgnore, place{c.file, ig.at}, "there is no `%s` here to ignore", ig.code)
		}
	}
}
