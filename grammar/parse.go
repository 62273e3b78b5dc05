package grammar

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/change"
)

const (
	// maxRunaways is how many broken blocks may each be read to the end of the
	// file, in search of a closing bracket or quote, before that stops.
	maxRunaways = 8
	// maxErrors stops the reading of a file that is plainly not a spec.
	maxErrors = 1000
)

// Cursor may be put in a file for ParseUnfinished, so that a scalar stands there
// even when nothing is typed yet.
const Cursor = scan.Cursor

// Parse returns the Tree of ParseFile.
func Parse(file *source.File) *Tree { return ParseFile(file).Tree }

// ParseFile always returns a file. A syntax error costs the table row that it is
// in, or else its block: that row, or that block's value, is a BadNode.
func ParseFile(file *source.File) *File { return new(parser).parse(file) }

// ParseUnfinished is ParseFile for an editor. It reads a block with a syntax
// error as far as its indentation shows what is meant: a bracket or quote that
// is never closed ends with its entry, and a word with no colon yet is a key
// with no value. The result is a guess, and its errors are not complete.
func ParseUnfinished(file *source.File) *File { return (&parser{unfinished: true}).parse(file) }

// scanners are what one parse leaves for the next to reuse.
type scanners struct{ scanner, rowScanner scan.Scanner }

var scannerPool = sync.Pool{New: func() any { return new(scanners) }}

type parser struct {
	unfinished, folds bool
	// thorough turns the fast path off.
	thorough bool
	// earlier is the version of the file that Reparse takes nodes from, or nil.
	earlier *File
	change  change.Change

	*scanners
	lexer   blockLexer
	builder builder
	file    *File
	tree    *Tree
	text    string
	// rootColumn is where top-level keys start, or -1 before the first.
	rootColumn int
	started    bool
	// closer is the `...` or `}` that ended the document, if one has.
	closer   *source.Span
	runaways int
	// problems are those of the rows of the block that is being read.
	problems []source.Diagnostic
}

func (p *parser) parse(file *source.File) *File {
	p.tree = &Tree{File: file}
	if problem := file.Problem(); problem != nil {
		p.tree.Errors = append(p.tree.Errors, *problem)
		return &File{Tree: p.tree}
	}
	p.file, p.text, p.rootColumn = &File{Tree: p.tree, settled: !p.unfinished && !p.folds}, file.Text, -1
	p.builder.text, p.builder.spilled = file.Text, map[int][]*Node{}
	p.scanners = scannerPool.Get().(*scanners)
	p.scanner.Reset(file.Text)
	p.scanner.Spill = p.spill
	p.document()
	// The scanner refuses control characters in blocks, which leaves the comments between them.
	at := strings.IndexByte(file.Text, 0)
	if at >= 0 && len(p.tree.Errors) == 0 {
		p.report(source.Diagnostic{Span: source.Span{Start: at, End: at + 1}, Code: "syntax", Message: "a comment cannot hold a NUL character"})
	}
	p.tree.Comments = p.scanner.Comments
	p.scanner.Reset("")
	scannerPool.Put(p.scanners)

	p.file.hasAliases = link(p.tree)
	for _, entry := range p.file.Entries {
		entry.resolve()
	}
	slices.SortStableFunc(p.tree.Errors, func(a, b source.Diagnostic) int { return a.Span.Start - b.Span.Start })
	return p.file
}

func (p *parser) document() {
	for {
		at, column := p.scanner.Next()
		rest := p.text[at:]
		switch {
		case rest == "":
			return
		case len(p.tree.Errors) >= maxErrors:
			p.report(source.Diagnostic{Span: source.Span{Start: at, End: at}, Code: "limit",
				Message: "too many syntax errors; the rest of the file is not read"})
			return
		case column == 0 && scan.IsDocumentMarker(rest):
			p.marker(source.Span{Start: at, End: at + len("---")})
		case column == 0 && !p.started && strings.HasPrefix(rest, "%YAML "):
			p.scanner.Seek(at + len("%YAML ") + strings.IndexAny(rest[len("%YAML "):]+"\n", "#\r\n"))
		default:
			p.block(at, column)
		}
	}
}

func (p *parser) marker(span source.Span) {
	p.scanner.Seek(span.End)
	if p.text[span.Start] == '.' {
		p.closer = &span
		return
	}
	if p.started {
		p.closer = nil
		p.reportSecondDocument(span)
	}
	p.started = true
}

func (p *parser) reportSecondDocument(span source.Span) {
	text := p.tree.File.Slice(span)
	problem := source.Diagnostic{Span: span, Code: "second-document",
		Message: "a spec is one YAML document, and this `" + text + "` ends it; remove the `" + text + "`"}
	line := p.tree.File.Line(p.tree.File.LineAt(span.Start))
	if text != "}" && strings.TrimSpace(p.tree.File.Slice(line)) == text {
		line.End = min(line.End+len(p.tree.File.Newline()), len(p.text))
		isOneSpec := !strings.Contains(p.text[span.End:], "\nspec:")
		problem.Fix = &source.Fix{Title: "Remove the `" + text + "`", Edits: []source.Edit{{Span: line}}, Safe: isOneSpec}
	}
	p.report(problem)
}

func (p *parser) block(start, column int) {
	if p.closer != nil {
		p.reportSecondDocument(*p.closer)
		p.closer = nil
	}
	p.started = true
	if column < p.rootColumn {
		first := p.tree.Blocks[0].Key.Span
		p.report(source.Diagnostic{Span: first, Code: "syntax",
			Message: "this key is indented further than the top-level keys after it; line them up"})
	}
	p.rootColumn = column

	// Brackets and quotes may run on past a line that looks like the next key.
	usual := allAtOnce
	if p.earlier != nil {
		usual = rowByRow
	}
	if p.runaways < maxRunaways {
		if p.reuseBlock(start) || p.read(start, len(p.text), usual) == nil {
			return
		}
		p.runaways++
	}
	p.file.settled = p.file.settled && p.runaways < maxRunaways
	limit := nextKeyLine(p.text, start, column)
	switch {
	case p.read(start, limit, usual) == nil:
		p.file.settled = false
	case p.unfinished && p.readUnfinished(start, limit):
	case p.read(start, limit, skipBrokenRows) != nil:
		p.readBroken(start, limit)
	}
}

// rowMode is how the rows of a table are read.
type rowMode uint8

const (
	allAtOnce rowMode = iota
	rowByRow
	skipBrokenRows
)

// read parses the block at start and adds it to the file, unless it has a problem.
func (p *parser) read(start, limit int, mode rowMode) *source.Diagnostic {
	p.scanner.Seek(start)
	p.scanner.Rows, p.problems = nil, nil
	if mode != allAtOnce {
		p.scanner.Rows = func(list scan.RowList) (int, *source.Diagnostic) { return p.readRows(list, mode == skipBrokenRows) }
	}
	tokens, problem := p.scanner.Block(limit)
	switch {
	case problem != nil:
	case mode == skipBrokenRows && len(p.problems) == 0:
		problem = &source.Diagnostic{} // It is outside the rows.
	case tokens[0].Kind == scan.OpenBrace && len(p.tree.Blocks) == 0:
		problem = p.addBraced(tokens)
	default:
		problem = p.addEntry(tokens)
	}
	if problem != nil {
		p.forgetSpilled(start)
		return problem
	}
	for _, problem := range p.problems {
		p.report(problem)
	}
	return nil
}

func (p *parser) addEntry(tokens []scan.Token) *source.Diagnostic {
	built, problem := parse(p, entryParser(), tokens, 0, func(e *entry, b *builder) Entry { return (*e).entry(b) })
	if problem == nil {
		p.add(built)
	}
	return problem
}

// addBraced takes a spec that is one flow mapping.
func (p *parser) addBraced(tokens []scan.Token) *source.Diagnostic {
	entries, problem := parse(p, fileParser(), tokens, -1, (*file).entries)
	if problem == nil {
		p.add(entries...)
		closer := tokens[len(tokens)-1].Span
		p.closer, p.rootColumn, p.file.settled = &closer, -1, false
	}
	return problem
}

func (p *parser) readUnfinished(start, limit int) bool {
	p.scanner.Seek(start)
	tokens := p.scanner.Unfinished(limit)
	if len(tokens) > 0 {
		if entries, problem := parse(p, fileParser(), tokens, 0, (*file).entries); problem == nil {
			p.add(entries...)
			return true
		}
	}
	return false
}

// readBroken reports what is wrong with a block, and adds it with a hole for its value.
func (p *parser) readBroken(start, limit int) {
	p.report(*p.read(start, limit, allAtOnce))
	head := []scan.Token{{Kind: scan.Key, Span: source.Span{Start: start, End: start}}}
	hole := source.Span{Start: start, End: max(start, len(strings.TrimRight(p.text[:limit], " \t\r\n")))}
	tokens := p.scanner.Tokens()
	if len(tokens) > 0 && tokens[0].Kind == scan.Key {
		head[0], hole.Start = tokens[0], tokens[0].Span.End+len(":")
	}
	_ = p.addEntry(append(head, scan.Token{Kind: scan.Hole, Span: hole})) // Its mistake is reported above.
	p.scanner.Seek(limit)
}

func (p *parser) add(entries ...Entry) {
	for _, entry := range entries {
		p.file.Entries, p.tree.Blocks = append(p.file.Entries, entry), append(p.tree.Blocks, entry.block())
	}
}

func (p *parser) spill(sequenceStart int, tokens []scan.Token, unsharedRows bool) *source.Diagnostic {
	list, problem := parse(p, itemsParser(), tokens, 1, (*items).nodes)
	if p.folds && unsharedRows {
		p.fold(list)
	}
	p.builder.spilled[sequenceStart] = append(p.builder.spilled[sequenceStart], list...)
	return problem
}

func (p *parser) forgetSpilled(from int) {
	maps.DeleteFunc(p.builder.spilled, func(start int, _ []*Node) bool { return start >= from })
}

func (p *parser) report(problem source.Diagnostic) {
	problem.File, problem.Severity = p.tree.File, source.Error
	p.tree.Errors = append(p.tree.Errors, problem)
}

// nextKeyLine returns the start of the next line that looks like a top-level
// key or a document marker, or the end of the text.
func nextKeyLine(text string, from, column int) int {
	for at := scan.LineEnd(text, from) + 1; at < len(text); at++ {
		line := text[at:scan.LineEnd(text, at)]
		content := strings.TrimLeft(line, " ")
		startsKey := len(line)-len(content) <= column && strings.Contains(content, ":") &&
			!strings.ContainsAny(content[:1], "\t#-:,[]{}")
		if startsKey || scan.IsDocumentMarker(line) {
			return at
		}
		at += len(line)
	}
	return len(text)
}
