package grammar

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

const (
	// maxRunaways is how many broken blocks may each be read to the end of the
	// file, in search of a closing bracket or quote, before that stops.
	maxRunaways = 8
	// maxErrors stops the reading of a file that is plainly not a spec.
	maxErrors = 1000
)

// buffers are what one parse leaves for the next to reuse.
type buffers struct {
	scanner scan.Scanner
	feed    feed
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

// Parse always returns a tree. A syntax error costs the block that it is in:
// that block's value is a BadNode, and parsing goes on at the next top-level key.
func Parse(file *source.File) *Tree {
	tree := &Tree{File: file}
	if problem := file.Problem(); problem != nil {
		tree.Errors = append(tree.Errors, *problem)
		return tree
	}
	p := &parser{tree: tree, text: file.Text, buffers: bufferPool.Get().(*buffers), rootColumn: -1}
	p.scanner.Reset(file.Text)
	p.scanner.Spill = p.spill
	p.document()
	// The scanner refuses control characters in blocks, which leaves the comments between them.
	if at := strings.IndexByte(file.Text, 0); at >= 0 && len(tree.Errors) == 0 {
		p.report(source.Diagnostic{Span: source.Span{Start: at, End: at + 1}, Code: "syntax", Message: "a comment cannot hold a NUL character"})
	}
	tree.Comments = p.scanner.Comments
	p.scanner.Reset("")
	bufferPool.Put(p.buffers)

	link(tree, p.spilled)
	slices.SortStableFunc(tree.Errors, func(a, b source.Diagnostic) int { return a.Span.Start - b.Span.Start })
	return tree
}

type parser struct {
	*buffers
	tree *Tree
	text string
	// rootColumn is where top-level keys start, or -1 before the first.
	rootColumn int
	started    bool
	// closer is the `...` or `}` that ended the document, if one has.
	closer   *source.Span
	runaways int
	// spilled holds the first items of long sequences, by where each starts.
	spilled map[int][]*Node
}

func (p *parser) document() {
	for {
		at, column := p.scanner.Next()
		switch rest := p.text[at:]; {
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
	if line := p.tree.File.Line(p.tree.File.LineAt(span.Start)); text != "}" && strings.TrimSpace(p.tree.File.Slice(line)) == text {
		line.End = min(line.End+len(p.tree.File.Newline()), len(p.text))
		problem.Fix = &source.Fix{Title: "Remove the `" + text + "`", Edits: []source.Edit{{Span: line}}, Safe: true}
	}
	p.report(problem)
}

func (p *parser) block(start, column int) {
	if p.closer != nil {
		p.reportSecondDocument(*p.closer)
		p.closer = nil
	}
	if p.started = true; column < p.rootColumn {
		first := p.tree.Blocks[0].Key.Span
		p.report(source.Diagnostic{Span: first, Code: "syntax",
			Message: "this key is indented further than the top-level keys after it; line them up"})
	}
	p.rootColumn = column

	// Brackets and quotes may run on past a line that looks like the next key.
	if p.runaways < maxRunaways {
		if _, problem := p.read(len(p.text)); problem == nil {
			return
		}
		p.runaways++
	}
	limit := nextKeyLine(p.text, start, column)
	p.scanner.Seek(start)
	if tokens, problem := p.read(limit); problem != nil {
		p.report(*problem)
		p.addBadBlock(source.Span{Start: start, End: len(strings.TrimRight(p.text[:limit], " \t\r\n"))}, tokens)
		p.scanner.Seek(limit)
	}
}

// read parses the block where the scanner stands and adds it to the tree.
func (p *parser) read(limit int) ([]scan.Token, *source.Diagnostic) {
	start, _ := p.scanner.Next()
	tokens, problem := p.scanner.Block(limit)
	if problem == nil {
		lex := p.feed.load(tokens)
		pairs, err := p.topLevelPairs(lex)
		if problem = p.explain(tokens, whole(lex, err)); problem == nil {
			for _, pair := range pairs {
				p.addBlock(pair, source.Span{Start: pair.Key.Extent().Start, End: pair.Value.Span.End})
			}
			return nil, nil
		}
	}
	for at := range p.spilled {
		if at >= start {
			delete(p.spilled, at)
		}
	}
	return tokens, problem
}

// topLevelPairs reads one pair, or all of a spec that is one flow mapping.
func (p *parser) topLevelPairs(lex *lexer.PeekingLexer) ([]Pair, error) {
	if kindOf(lex.Peek()) != scan.OpenBrace || len(p.tree.Blocks) > 0 {
		pair, err := parsePair(lex)
		if errors.Is(err, participle.NextMatch) {
			err = whole(lex, nil)
		}
		return []Pair{pair}, err
	}
	root, err := parseNode(lex)
	if err != nil {
		return nil, err
	}
	p.closer = &source.Span{Start: root.Span.End - 1, End: root.Span.End}
	p.rootColumn = -1
	return root.Pairs, nil
}

func (p *parser) spill(sequenceStart int, tokens []scan.Token) *source.Diagnostic {
	lex := p.feed.load(tokens)
	items, err := parse(productions().entries, lex, (*entries).build)
	if p.spilled == nil {
		p.spilled = map[int][]*Node{}
	}
	p.spilled[sequenceStart] = append(p.spilled[sequenceStart], items...)
	return p.explain(tokens, whole(lex, err))
}

// whole makes it an error for a production to leave tokens over.
func whole(lex *lexer.PeekingLexer, err error) error {
	if err == nil && !lex.Peek().EOF() {
		return &participle.UnexpectedTokenError{Unexpected: *lex.Peek()}
	}
	return err
}

func (p *parser) addBadBlock(span source.Span, tokens []scan.Token) {
	span.End = max(span.End, span.Start)
	key, rest := emptyAt(span.Start), span
	if len(tokens) > 0 && tokens[0].Kind == scan.Key {
		key = scalarNode(p.feed.load(tokens[:1]).Peek())
		rest.Start = key.Span.End + len(":")
	}
	p.addBlock(Pair{key, &Node{Kind: BadNode, Span: rest}}, span)
}

func (p *parser) addBlock(pair Pair, span source.Span) {
	block := &Block{Span: span, Key: pair.Key, Value: pair.Value}
	keyword, id := pair.Key.Text, ""
	if space := strings.IndexAny(keyword, " \t"); space >= 0 {
		keyword, id = keyword[:space], strings.TrimSpace(keyword[space:])
	}
	switch keyword {
	case "invariant":
		block.Kind = InvariantBlock
	case "table":
		block.Kind = TableBlock
	}
	if block.Kind != SectionBlock {
		block.ID, block.IDSpan = id, pair.Key.Span
		if at := strings.LastIndex(p.tree.File.Slice(pair.Key.Span), id); at >= 0 && id != "" {
			block.IDSpan = source.Span{Start: pair.Key.Span.Start + at, End: pair.Key.Span.Start + at + len(id)}
		}
	}
	p.tree.Blocks = append(p.tree.Blocks, block)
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
