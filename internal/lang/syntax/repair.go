package syntax

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// insertions lists the tokens that unfinished text most often lacks, in the order in which they are tried. An empty name
// becomes a Hole.
var insertions = [][]token{
	{{kind: nameToken}},
	{{kind: symbolToken, text: ","}},
	{{kind: symbolToken, text: ":"}, {kind: nameToken}},
	{{kind: symbolToken, text: ":"}},
	{{kind: keywordToken, text: "in"}, {kind: nameToken}},
	{{kind: keywordToken, text: "else"}, {kind: nameToken}},
	{{kind: keywordToken, text: "import"}, {kind: nameToken}},
	{{kind: symbolToken, text: "("}, {kind: symbolToken, text: ")"}},
	{{kind: indentToken}, {kind: nameToken}, {kind: newlineToken}, {kind: dedentToken}},
	{{kind: nameToken}, {kind: newlineToken}},
}

// repair inserts or deletes tokens where parsing stops, until the statement parses. It returns nil if that takes too
// long.
func repair(tokens []token, stop int) (*statement, []token) {
	const mostTokens = 200_000
	// An insertion at the end of a line can open a block that needs the same insertion again, for ever.
	const mostIdleRepairs = 8
	for budget, idle := mostTokens, 0; budget > 0 && idle < mostIdleRepairs; {
		// The best repair is the one that leaves the fewest of the text's own tokens unread.
		var best []token
		bestStop, unread := 0, len(tokens)-stop
		for _, candidate := range candidates(tokens, stop) {
			budget -= len(candidate) + 100
			parsed, next := statements.parse(candidate)
			if parsed != nil {
				return parsed, candidate
			}
			isNearer := len(candidate)-next < unread
			// An insertion at the end of a line counts even with no progress, since a second one may finish the job.
			isStep := best == nil && len(candidate) > len(tokens) && len(candidate)-next == unread &&
				tokens[min(stop, len(tokens)-1)].kind == newlineToken
			if isNearer || isStep {
				best, bestStop, unread = candidate, next, len(candidate)-next
			}
		}
		if best == nil {
			break
		}
		if unread == len(tokens)-stop {
			idle++
		}
		tokens, stop = best, bestStop
	}
	return nil, tokens
}

func candidates(tokens []token, stop int) (all [][]token) {
	at := tokens[max(stop-1, 0)].span.End
	if stop == 0 {
		at = tokens[0].span.Start
	}
	isEnd := stop == len(tokens) || tokens[stop].kind == newlineToken
	for _, insertion := range insertions {
		if isEnd && insertion[0].is(",") {
			continue
		}
		candidate := slices.Concat(tokens[:stop], insertion, tokens[stop:])
		for i := range insertion {
			candidate[stop+i].span = source.Span{Start: at, End: at}
		}
		all = append(all, candidate)
	}
	if stop < len(tokens) && tokens[stop].kind < newlineToken && !tokens[stop].is("(", "[", "{", ")", "]", "}") {
		all = append(all, slices.Delete(slices.Clone(tokens), stop, stop+1))
	}
	return all
}
