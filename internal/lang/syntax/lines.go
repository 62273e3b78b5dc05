package syntax

import "strings"

// lines is the lexer's state between the lines of steps.
type lines struct {
	// blocks lists the open blocks, outermost first.
	blocks []block
	// column is the indentation of the current line, and first is the index of its first token.
	column, first int
	// hasDef is set once a `def` has been seen, which makes `yield` a keyword.
	hasDef bool
}

// block holds the indentation of a line that ends in a colon, and of the lines under it.
type block struct{ head, body int }

// scanSteps scans the whole text, and emits tokens for its indentation.
func (s *scanner) scanSteps() *Error {
	opensBlock := false
	for ; s.at < len(s.text); s.at++ {
		column := columnOf(s.rest())
		s.skipSpace()
		if s.rest() == "" || s.rest()[0] == '\n' {
			continue
		}
		err := s.indentTo(column, opensBlock)
		if err != nil && !s.recovers {
			return err
		}
		s.column, s.first = column, len(s.tokens)
		if err := s.scanLine(); err != nil {
			return err
		}
		opensBlock = s.last().is(":")
		if len(s.tokens) > s.first {
			s.emit(newlineToken, 0, nil)
		}
	}
	s.at = len(s.text)
	for range s.blocks {
		s.emit(dedentToken, 0, nil)
	}
	return nil
}

// columnOf measures the white space that a line starts with. A tab goes to the next multiple of eight, as in Python.
func columnOf(line string) (column int) {
	for _, r := range line {
		switch r {
		case ' ':
			column++
		case '\t':
			column += 8 - column%8
		default:
			return column
		}
	}
	return column
}

// indentTo opens or closes blocks. Outside any block a line may start in any column.
func (s *scanner) indentTo(column int, opensBlock bool) *Error {
	start := s.ahead(max(1, len(leadingWord(s.rest()))))
	if opensBlock && column > s.column {
		if len(s.blocks) == maxBlocks {
			return Errorf(start, "blocks may nest at most %d deep", maxBlocks)
		}
		s.blocks = append(s.blocks, block{s.column, column})
		s.emit(indentToken, 0, nil)
		return nil
	}
	for len(s.blocks) > 0 {
		inner := s.blocks[len(s.blocks)-1]
		switch {
		case column == inner.body:
			return nil
		case column > inner.head:
			return Errorf(start, "this line does not start in the same column as the others of its block")
		}
		s.blocks = s.blocks[:len(s.blocks)-1]
		s.emit(dedentToken, 0, nil)
	}
	return nil
}

// lineContinues reports whether the statement continues past the current line break.
func (s *scanner) lineContinues() bool {
	if s.mode&stepsMode == 0 || len(s.open) == 0 || !s.recovers {
		return s.mode&stepsMode == 0 || len(s.open) > 0
	}
	// In unfinished text, a bracket ends before the first line that is not indented under it.
	next, _, _ := strings.Cut(s.rest()[1:], "\n")
	start := strings.TrimSpace(next)
	return start == "" && len(next)+1 < len(s.rest()) || columnOf(next) > s.column || startsWithAny(start, ")]}")
}
