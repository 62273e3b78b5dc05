package syntax

import "github.com/alecthomas/participle/v2/lexer"

// These are participle's productions. They record only the indexes of tokens, so statements of the same shape can share
// one parse.

type statement struct {
	Pos, EndPos lexer.Position
	Decorators  []*expression    `parser:"( '@' @@ Newline )*"`
	IsAsync     bool             `parser:"@'async'?"`
	Def         *functionDef     `parser:"(  @@"`
	Class       *classDef        `parser:" | @@"`
	If          *ifStatement     `parser:" | 'if' @@"`
	For         *forStatement    `parser:" | @@"`
	With        *withStatement   `parser:" | @@"`
	Expect      *expectation     `parser:" | @@"`
	Simple      *simpleStatement `parser:" | @@ Newline )"`
}

type suite struct {
	Colon  lexer.Token  `parser:"@':'"`
	Block  []*statement `parser:"(  Newline Indent @@+ Dedent"`
	Inline *statement   `parser:" | @@ )"`
}

type functionDef struct {
	Keyword lexer.Token  `parser:"@'def'"`
	Name    lexer.Token  `parser:"@Name '('"`
	Params  []*parameter `parser:"( @@ ( ',' @@? )* )? ')'"`
	Returns *expression  `parser:"( '->' @@ )?"`
	Body    *suite       `parser:"@@"`
}

type parameter struct {
	Mark       lexer.Token `parser:"(  @( '*' | '**' | '/' )"`
	Marked     lexer.Token `parser:"   @Name?"`
	Name       lexer.Token `parser:" | @Name )"`
	Annotation *expression `parser:"( ':' @@ )?"`
	Default    *expression `parser:"( '=' @@ )?"`
}

type classDef struct {
	Keyword lexer.Token `parser:"@'class'"`
	Name    lexer.Token `parser:"@Name"`
	Bases   *arguments  `parser:"@@?"`
	Body    *suite      `parser:"@@"`
}

type ifStatement struct {
	Pos, EndPos lexer.Position
	Test        *expression  `parser:"@@"`
	Body        *suite       `parser:"@@"`
	Elif        *ifStatement `parser:"(  'elif' @@"`
	Else        *suite       `parser:" | 'else' @@ )?"`
}

type forStatement struct {
	Targets *targets     `parser:"'for' @@"`
	Items   *expressions `parser:"'in' @@"`
	Body    *suite       `parser:"@@"`
	Else    *suite       `parser:"( 'else' @@ )?"`
}

type withStatement struct {
	Managers []*manager `parser:"'with' @@ ( ',' @@ )*"`
	Body     *suite     `parser:"@@"`
}

type manager struct {
	Value  *expression `parser:"@@"`
	Target *operand    `parser:"( 'as' @@ )?"`
}

type expectation struct {
	Keyword lexer.Token `parser:"@( 'raises' | 'warns' )"`
	Class   *dottedName `parser:"@@"`
	Text    lexer.Token `parser:"@String?"`
	As      lexer.Token `parser:"( 'as' @Name )?"`
	Body    *suite      `parser:"@@"`
}

type dottedName struct {
	Names []lexer.Token `parser:"@( Name ( '.' Name )* )"`
}

type simpleStatement struct {
	Assert   *expression      `parser:"  'assert' @@"`
	Message  *expression      `parser:"  ( ',' @@ )?"`
	Assume   *expression      `parser:"| 'assume' @@"`
	Import   *importStatement `parser:"| @@"`
	Delete   *targets         `parser:"| 'del' @@"`
	IsReturn bool             `parser:"| @'return'"`
	Returned *expressions     `parser:"  @@?"`
	Raised   *expression      `parser:"| 'raise' @@"`
	Cause    *expression      `parser:"  ( 'from' @@ )?"`
	Jump     lexer.Token      `parser:"| @( 'pass' | 'break' | 'continue' )"`
	Declared []lexer.Token    `parser:"| @( ( 'nonlocal' | 'global' ) Name ( ',' Name )* )"`
	Action   *assignment      `parser:"| @@"`
}

type importStatement struct {
	Module *module     `parser:"  'import' @@"`
	As     lexer.Token `parser:"  ( 'as' @Name )?"`
	From   *module     `parser:"| 'from' @@"`
	Names  []*alias    `parser:"  'import' ( '(' @@ ( ',' @@? )* ')' | @@ ( ',' @@ )* )"`
}

type module struct {
	Dotted *dottedName `parser:"  @@"`
	Quoted lexer.Token `parser:"| @String"`
}

type alias struct {
	Name lexer.Token `parser:"@Name"`
	As   lexer.Token `parser:"( 'as' @Name )?"`
}

type assignment struct {
	First      *expressions   `parser:"@@"`
	Operator   lexer.Token    `parser:"(  @( '+=' | '-=' | '*=' | '/=' | '//=' | '%=' | '**=' | '@=' | '&=' | '|=' | '^=' | '<<=' | '>>=' )"`
	Operand    *expressions   `parser:"   @@"`
	Annotation *expression    `parser:" | ':' @@"`
	Annotated  *expressions   `parser:"   ( '=' @@ )?"`
	Rest       []*expressions `parser:" | ( '=' @@ )+ )?"`
}

type targets struct {
	Items    []*target `parser:"@@"`
	HasComma bool      `parser:"( @','"`
	More     []*target `parser:"  @@? )*"`
}

type target struct {
	Star    lexer.Token `parser:"@'*'?"`
	Operand *operand    `parser:"@@"`
}

type expressions struct {
	Items    []*starred `parser:"@@"`
	HasComma bool       `parser:"( @','"`
	More     []*starred `parser:"  @@? )*"`
}

type starred struct {
	Star  lexer.Token `parser:"@( '*' | '**' )?"`
	Value *expression `parser:"@@"`
}

type expression struct {
	Lambda *lambda     `parser:"  @@"`
	Yield  *yield      `parser:"| @@"`
	Chain  *chain      `parser:"| @@"`
	Arrow  *expression `parser:"  (  '=>' @@"`
	Test   *chain      `parser:"   | 'if' @@"`
	Else   *expression `parser:"     'else' @@ )?"`
}

type lambda struct {
	Keyword lexer.Token        `parser:"@'lambda'"`
	Params  []*lambdaParameter `parser:"( @@ ( ',' @@? )* )?"`
	Body    *expression        `parser:"':' @@"`
}

type lambdaParameter struct {
	Mark    lexer.Token `parser:"(  @( '*' | '**' )"`
	Marked  lexer.Token `parser:"   @Name?"`
	Name    lexer.Token `parser:" | @Name )"`
	Default *expression `parser:"( '=' @@ )?"`
}

type yield struct {
	Keyword lexer.Token  `parser:"@'yield'"`
	From    *expression  `parser:"(  'from' @@"`
	Value   *expressions `parser:" | @@ )?"`
}

// chain is a flat row of operators, to which builder.climb later applies precedence. With a production for each level,
// every literal would be a dozen levels deep.
type chain struct {
	First *operand     `parser:"@@"`
	Rest  []*operation `parser:"@@*"`
}

type operation struct {
	Operator *operator `parser:"@@"`
	Operand  *operand  `parser:"@@"`
}

type operator struct {
	Arithmetic lexer.Token   `parser:"  @( '+' | '-' | '*' | '/' | '//' | '%' | '**' | '@' | '&' | '|' | '^' | '<<' | '>>' )"`
	Words      []lexer.Token `parser:"| @( '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not' 'in' | 'is' 'not'? | 'and' | 'or' )"`
}

type operand struct {
	Prefixes []lexer.Token `parser:"@( ( '-' | '+' | '~' | 'not' | 'await' | 'new' | 'async' )* )"`
	Word     lexer.Token   `parser:"(  @( Name | Constant )"`
	Texts    []*text       `parser:" | @@+"`
	Display  *display      `parser:" | @@ )"`
	Trailers []*trailer    `parser:"@@*"`
}

type text struct {
	Plain lexer.Token     `parser:"  @String"`
	Start lexer.Token     `parser:"| @FStringStart"`
	Parts []*templatePart `parser:"  @@*"`
	End   lexer.Token     `parser:"  @FStringEnd"`
}

type templatePart struct {
	Text       lexer.Token     `parser:"  @FStringText"`
	Open       lexer.Token     `parser:"| @'{'"`
	Value      *expressions    `parser:"  @@"`
	Equals     lexer.Token     `parser:"  @'='?"`
	Conversion lexer.Token     `parser:"  @Conversion?"`
	Format     []*templatePart `parser:"  ( ':' @@* )?"`
	Close      lexer.Token     `parser:"  @'}'"`
}

type trailer struct {
	Attribute lexer.Token `parser:"  '.' @Name"`
	Subscript *subscript  `parser:"| @@"`
	Arguments *arguments  `parser:"| @@"`
}

// display is a list, a tuple, a dict, a set, a comprehension or a group. The lexer has matched its brackets.
type display struct {
	Open  lexer.Token `parser:"@( '(' | '[' | '{' )"`
	Items *items      `parser:"@@?"`
	Close lexer.Token `parser:"@( ')' | ']' | '}' )"`
}

type arguments struct {
	Open  lexer.Token `parser:"@'('"`
	Items *items      `parser:"@@?"`
	Close lexer.Token `parser:"@')'"`
}

type items struct {
	First   *item       `parser:"@@"`
	Clauses []*clause   `parser:"(  @@+"`
	More    []*nextItem `parser:" | @@+ )?"`
}

type nextItem struct {
	Comma lexer.Token `parser:"@','"`
	Item  *item       `parser:"@@?"`
}

type item struct {
	Head  *starred    `parser:"@@"`
	Mark  lexer.Token `parser:"( @( ':' | '=' )"`
	Value *expression `parser:"  @@ )?"`
}

type clause struct {
	IsAsync    bool     `parser:"@'async'?"`
	Targets    *targets `parser:"'for' @@"`
	Items      *chain   `parser:"'in' @@"`
	Conditions []*chain `parser:"( 'if' @@ )*"`
}

type subscript struct {
	Open     lexer.Token `parser:"@'['"`
	Keys     []*key      `parser:"@@"`
	HasComma bool        `parser:"( @','"`
	More     []*key      `parser:"  @@? )*"`
	Close    lexer.Token `parser:"@']'"`
}

type key struct {
	Start  *expression `parser:"  @@"`
	Bounds *bounds     `parser:"  @@?"`
	Only   *bounds     `parser:"| @@"`
}

type bounds struct {
	Colon lexer.Token `parser:"@':'"`
	Stop  *expression `parser:"@@?"`
	Step  *expression `parser:"( ':' @@? )?"`
}
