package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// hint says what a parameter is likely to take.
type hint struct {
	pattern *regexp.Regexp
	sorts   []sort
}

func hintFor(pattern string, sorts ...sort) hint { return hint{regexp.MustCompile(pattern), sorts} }

func firstHint(hints []hint, text string) []sort {
	i := slices.IndexFunc(hints, func(h hint) bool { return h.pattern.MatchString(text) })
	if i < 0 {
		return nil
	}
	return hints[i].sorts
}

// nameHints go by a parameter's name in lower case. The first that matches counts.
var nameHints = sync.OnceValue(func() []hint {
	return []hint{
		hintFor(`^(f|d?fn|d?func\w*|callback|cb|predicate|iterat(ee|or)|visitor|replacer|reviver|\w*(junk|factory|hook|handler))$`,
			functionSort, textFile),
		hintFor(`^(loose|strict|force|reverse|recursive|raw|(is|has|no|use)_\w+|(include|ignore|allow|skip|keep)\w*)$`, boolSort),
		hintFor(`^(fp|fh|out|output|\w*(fileobj\w*|stream))$`, textFile, binaryFile),
		hintFor(`^(input|\w*file)$`, textSort, textFile, binaryFile),
		hintFor(`^([c-ei-nw-z]\d?|(num|max|min)\w*|\w*(count|index|size|width|height|len|length|num|number|year|month|day|hour|minute|second`+
			`|column|limit|offset|depth|pos|digits|places|precision|lineno)\d?|\w?(lo|low|hi|high)|start|stop|end)$`, integerSort),
		hintFor(`^\w*(lines|words|names|keys|strings|paths|versions|possibilities|command|arg[sv])$`, listOf+textSort),
		hintFor(`^(\w*(items|values|list|array|iterable|seq|sequence|heap)\d?|arr|collection|data)$`, listOf+integerSort, listOf+floatSort),
		hintFor(`^(s|\w*(text|str|string|name|line|word|key|path|prefix|suffix|sep|pattern|section|option|msg|message|title|desc|url|uri|token`+
			`|version|range|format|fmt|encoding|source|char|expr|html|domain)_?(id|[ab\d]|id\d)?)$`, textSort),
		hintFor(`^(opt(ion)?s\w*|settings|config|mapping|defaults|vars|kw(arg|d)s|\w*dict\w*|obj|object)$`, mappingSort),
		hintFor(`^\w{3,}[^aisu]s$`, listOf+textSort),
	}
})

// proseHints go by the words that describe a parameter in its function's documentation.
var proseHints = sync.OnceValue(func() []hint {
	return []hint{
		hintFor(`(list|sequence|array|iterable) of (\W?\w+\W? )?(lines|strings|words|str\b|names)`, listOf+textSort),
		hintFor(`(list|sequence|array|iterable) of (\w+ )?bytes`, listOf+bytesSort),
		hintFor(`\bbytes-like|\bbyte string`, bytesSort),
		hintFor(`\b(function|callable|callback)\b`, functionSort),
		hintFor(`\b(file-like|file object)`, textFile, binaryFile),
		hintFor(`\b(dictionary|dict|mapping)\b`, mappingSort),
		hintFor(`\b(integer|number of)\b`, integerSort),
		hintFor(`\bstring\b`, textSort),
	}
})

// forBytes matches the names of classes and functions that are the twin for bytes of one for text.
var forBytes = regexp.MustCompile(`[a-z]Bytes$|^[a-z]{3,}_bytes$`)

// naturalValues are what people pass for parameters of some names. The palette's 0 and 1 are poor years.
var naturalValues = []struct {
	pattern *regexp.Regexp
	values  []int64
}{
	{regexp.MustCompile(`year\d?$|^y\d$`), []int64{2024, 2023, 2000, 1900, 2021, 1999}},
	{regexp.MustCompile(`month$`), []int64{2, 12, 1, 7}},
	{regexp.MustCompile(`(width|column|col)$`), []int64{4, 7, 12, 20}},
}

// documentedType returns the type that JSDoc, Sphinx or a Google or NumPy docstring gives a parameter, or "".
func documentedType(doc, name string) string {
	if !strings.Contains(doc, name) {
		return ""
	}
	forms := `@param\s+\{([^}]*)\}\s+\[?N\b[^.]|:type N:(.*)|:param (\S+) N:|(?m:^\s*N \(([^)]*)\):|^\s*N : (.*))`
	match := regexp.MustCompile(strings.ReplaceAll(forms, "N", regexp.QuoteMeta(name))).FindStringSubmatch(doc)
	if match == nil {
		return ""
	}
	return strings.NewReplacer(", optional", "", " or ", "|", "(", "", ")", "", "=", "", "?", "").Replace(strings.Join(match[1:], ""))
}

// likelySorts returns those that a parameter's name, default and description suggest, the likeliest first.
func (e *Engine) likelySorts(p outline.Parameter, t *Target) (sorts []sort) {
	name := strings.ToLower(p.Name)
	switch {
	case e.isNode && len(name) == 1 && p.Default == "":
		return nil // A minifier may have chosen it.
	case isReflected(t.Member):
		// Python asks for a reflected operator only if the left side is of another class.
		return []sort{integerSort, floatSort, textSort, listOf + integerSort}
	case t.NeedsObject() && name == "other":
		return []sort{objectOf + sort(t.Class), integerSort, floatSort}
	case t.Kind == outline.Operator && name == "key":
		return []sort{textSort, integerSort}
	case strings.HasPrefix(p.Default, "<function"), name == "key" && p.Default == "None":
		return []sort{functionSort}
	case strings.HasPrefix(p.Default, "{"):
		return []sort{mappingSort}
	}
	for _, class := range slices.Sorted(maps.Keys(e.classes)) {
		if len(name) > 3 && strings.HasSuffix(strings.ToLower(class), outline.Fold(name)) && class != t.Name.Name {
			sorts = append(sorts, objectOf+sort(class))
		}
	}
	sorts = slices.Concat(firstHint(proseHints(), descriptionOf(p.Name, t.Doc)), firstHint(nameHints(), name), sorts)
	if forBytes.MatchString(t.Name.Name) && (len(sorts) == 0 || sorts[0] == textSort) {
		return append([]sort{bytesSort, listOf + bytesSort}, sorts...)
	}
	return sorts
}

// descriptionOf returns the few words that follow a parameter's name where a doc says what it is.
func descriptionOf(name, doc string) string {
	if !strings.Contains(doc, name) {
		return ""
	}
	sentence := `(?:^|\W)` + regexp.QuoteMeta(name) + "[`*']*(?: +-+|:| is| must be| should be)((?: +[^\\s.,;]+){1,6})"
	match := regexp.MustCompile(sentence).FindStringSubmatch(doc)
	if match == nil {
		return ""
	}
	return strings.ToLower(match[1])
}
