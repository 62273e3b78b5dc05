package grammar

import "github.com/alecthomas/participle/v2/lexer"

// The grammar of values, which is YAML's.

type value struct {
	Tokens   []lexer.Token
	Mapping  *mapping  `parser:"Scalar | FlatList | Alias | Hole | ReadRows | @@"`
	Sequence *sequence `parser:"| @@"`
	Tagged   *tagged   `parser:"| @@"`
}

// tagged is a value with a tag such as `!b64`, an anchor, or both.
type tagged struct {
	Tokens []lexer.Token
	Value  *value `parser:"( Tag Anchor? | Anchor Tag? ) @@?"`
}

type mapping struct {
	Tokens []lexer.Token
	Fields []field  `parser:"  MappingStart @@+ BlockEnd"`
	Braced []member `parser:"| '{' ( @@ ( ',' @@ )* )? '}'"`
}

// field is `key: value`, or several with flat values.
type field struct {
	Tokens   []lexer.Token
	Value    *value         `parser:"FlatField+ | Key @@?"`
	Explicit *explicitField `parser:"| @@"`
}

// explicitField has a key that is no scalar, or a `?` and no colon.
type explicitField struct {
	Tokens []lexer.Token
	Key    *value       `parser:"'? ' @@?"`
	Colon  *lexer.Token `parser:"( @':'"`
	Value  *value       `parser:"  @@? )?"`
}

type sequence struct {
	Tokens    []lexer.Token
	Items     []item   `parser:"  SequenceStart @@+ BlockEnd"`
	Bracketed []member `parser:"| '[' ( @@ ( ',' @@ )* )? ']'"`
}

// item is `- value`, or several with flat values.
type item struct {
	Tokens []lexer.Token
	Value  *value `parser:"FlatItem+ | '- ' @@?"`
}

// items is a stretch out of a long sequence; see scan.Scanner.Spill.
type items struct {
	Items []item `parser:"@@+"`
}

// member is what stands between commas.
type member struct {
	Field *field `parser:"  @@"`
	Value *value `parser:"| @@"`
}
