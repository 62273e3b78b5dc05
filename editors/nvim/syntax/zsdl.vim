" ZSDL: YAML 1.1 with block headings and expressions. Where several items match
" at one place, the last one defined wins.
if exists('b:current_syntax')
  finish
endif

" What may follow a plain scalar, outside brackets and inside them.
let s:blockEnd = '\ze\%(\s\+#\|\s*$\)'
let s:flowEnd = '\ze\%(\s\+#\|\s*$\|\s*[]},]\)'
" A string or collection left open ends at the next block, as it does for the parser.
let s:nextBlock = '^\ze\%(invariant\|table\) '

syntax match zsdlPlain /[^[:space:]#].\{-}\ze\%(\s\+#\|\s*$\)/
syntax match zsdlFlowPlain /[^][[:space:]{},#][^][{},]\{-}\ze\%(\s\+#\|\s*$\|\s*[][{},]\)/ contained

" YAML 1.1's rules: `no` is a boolean and `1e3` is text.
for [s:group, s:pattern] in [
      \ ['Null', '\~\|[Nn]ull\|NULL'],
      \ ['Boolean', '[Tt]rue\|TRUE\|[Ff]alse\|FALSE\|[Yy]es\|YES\|[Nn]o\|NO\|[Oo]n\|ON\|[Oo]ff\|OFF'],
      \ ['Number', '[-+]\=\%(0b[01_]\+\|0x[[:xdigit:]_]\+\|0[0-7_]*\|[1-9][0-9_]*\%(:[0-5]\=\d\)*\)'],
      \ ['Float', '\%([-+]\=\d[0-9_]*\.[0-9_]*\|\.\d[0-9_]*\)\%([eE][-+]\d\+\)\=\|[-+]\=\.\%([Ii]nf\|INF\)\|\.\%(nan\|NaN\|NAN\)'],
      \ ]
  execute 'syntax match zsdl' . s:group . ' /\%(' . s:pattern . '\)' . s:blockEnd . '/'
  execute 'syntax match zsdlFlow' . s:group . ' /\%(' . s:pattern . '\)' . s:flowEnd . '/ contained'
  execute 'highlight default link zsdlFlow' . s:group . ' zsdl' . s:group
endfor

syntax match zsdlKey /[^][[:space:]{},#&*!|>'"]\%(\S\|\s\+[^[:space:]#]\@=\)\{-}\s*:\ze\%(\s\|$\)/
      \ nextgroup=zsdlBlockScalar skipwhite
syntax match zsdlFlowKey /[^][[:space:]{},#&*!'"][^][{},]\{-}:\ze\%(\s\|$\)/ contained
syntax match zsdlDash /-\%(--\)\=\ze\%(\s\|$\)/ nextgroup=zsdlBlockScalar skipwhite
syntax match zsdlComment /\S\@1<!#.*/ contains=@Spell
syntax match zsdlTag /![^][[:space:]{},]*/ nextgroup=zsdlBlockScalar skipwhite
syntax match zsdlAnchor /[&*][^][[:space:]{},]\+/ nextgroup=zsdlBlockScalar skipwhite

execute 'syntax region zsdlString start=/"/ skip=/\\./ end=/"/ end=/' . s:nextBlock . '/ contains=zsdlEscape'
execute 'syntax region zsdlString start=/''/ skip=/''''/ end=/''/ end=/' . s:nextBlock . '/'
syntax match zsdlEscape /\\\%(x\x\{2}\|u\x\{4}\|U\x\{8}\|.\)/ contained
syntax match zsdlQuotedKey /\%("\%([^"\\]\|\\.\)*"\|'[^']*'\)\s*:/ nextgroup=zsdlBlockScalar skipwhite
execute 'syntax region zsdlFlow matchgroup=zsdlBracket start=/[[{]/ end=/[]}]/ end=/' . s:nextBlock . '/'
      \ 'contains=zsdlFlow,zsdlFlow.*,zsdlString,zsdlQuotedKey,zsdlComment,zsdlTag,zsdlAnchor,zsdlExpressionKey,zsdlStepsKey,zsdlBackendKey'

" The text lasts while lines are indented as deep as its first.
syntax match zsdlBlockScalar /[|>][-+0-9]*\%(\s\+#.*\|\s*\)$/ contained contains=zsdlComment
      \ nextgroup=zsdlBlockText skipempty
syntax region zsdlBlockText start=/^\z( \+\)/ end=/^\%(\z1\|\s*$\)\@!/ contained

" Keys whose value has a syntax of its own. The server knows which kinds and backends exist.
syntax match zsdlTypeKey /\%(kind\|raises\|expected_exception\):\ze\s/ nextgroup=zsdlType skipwhite
syntax match zsdlType /\h[[:alnum:]_.]*/ contained
syntax match zsdlBackendKey /backend:\ze\s/ nextgroup=zsdlBackend skipwhite
syntax match zsdlBackend /\w\+([^()]*)/ contained contains=zsdlFunction
syntax match zsdlExpressionKey /\%(call\|skip_if\|python_check\):\ze\s/ nextgroup=zsdlExpression,zsdlBlockScalar skipwhite
syntax match zsdlExpression /[[:alpha:]_(].\{-}\ze\%(\s\+#\|\s*$\)/ contained contains=@zsdlExpression
syntax region zsdlExpression matchgroup=zsdlString start=/'/ skip=/''/ end=/'/ contained keepend oneline contains=@zsdlExpression
syntax region zsdlExpression matchgroup=zsdlString start=/"/ skip=/\\./ end=/"/ contained keepend oneline contains=@zsdlExpression

syntax match zsdlStepsKey /\%(steps\|before\|after\):\ze\s/ nextgroup=zsdlExpression,zsdlStepsScalar skipwhite
syntax match zsdlStepsScalar /[|>][-+0-9]*\%(\s\+#.*\|\s*\)$/ contained contains=zsdlComment nextgroup=zsdlSteps skipempty
syntax region zsdlSteps start=/^\z( \+\)/ end=/^\%(\z1\|\s*$\)\@!/ contained keepend contains=@zsdlExpression,zsdlComment,zsdlDecorator,zsdlLongString

syntax match zsdlFunction /\<\h\w*\ze(/ contained
syntax match zsdlLiteralString /\%(\<[bBrRfF]\{1,2}\)\=\%(\\".\{-}\\"\|''[^', )].\{-}''\|"\%([^"\\]\|\\.\)*"\|'\%([^'\\]\|\\.\)*'\)/ contained
syntax match zsdlLiteralNumber /\<\d\%([eE][-+]\d\|[[:alnum:]_.]\)*/ contained
syntax keyword zsdlLiteralName None True False null true false undefined contained
syntax region zsdlLongString start=/\%(\<[bBrRfF]\{1,2}\)\=\z("""\|'''\)/ skip=/\\./ end=/\z1/ contained
syntax match zsdlDecorator /^\s*\zs@[[:alnum:]_.]\+/ contained
" After a dot, every word is a name. So is one such as `raise` with no space after it.
syntax match zsdlOperator /\.\@1<!\<\%(and\|or\|not\|in\|is\|await\|lambda\|new\|assert\|assume\|import\|as\)\>/ contained
syntax match zsdlOperator /\.\@1<!\<\%(if\|elif\|else\|for\|return\|yield\|pass\|break\|continue\)\>/ contained
syntax match zsdlOperator /\.\@1<!\<\%(def\|async\|with\|raise\|del\|from\|nonlocal\|global\)\ze\s\+[[:alnum:]_(["']/ contained
syntax match zsdlOperator /\.\@1<!\<\%(raises\|warns\|class\)\ze\s\+\h/ contained nextgroup=zsdlType skipwhite
syntax cluster zsdlExpression contains=zsdlFunction,zsdlLiteral.*,zsdlOperator

syntax match zsdlHeading /^\%(invariant\|table\)\ze\s\+\S.*:\%(\s\|$\)/ nextgroup=zsdlId skipwhite
syntax match zsdlId /\S.\{-}:\ze\%(\s\|$\)/ contained

syntax sync match zsdlSync grouphere NONE /^\%(invariant\|table\) /
syntax sync maxlines=200

highlight default link zsdlHeading Keyword
highlight default link zsdlId Function
highlight default link zsdlKey Identifier
highlight default link zsdlFlowKey zsdlKey
highlight default link zsdlQuotedKey zsdlKey
highlight default link zsdlTypeKey zsdlKey
highlight default link zsdlBackendKey zsdlKey
highlight default link zsdlExpressionKey zsdlKey
highlight default link zsdlStepsKey zsdlKey
highlight default link zsdlStepsScalar zsdlBlockScalar
highlight default link zsdlType Type
highlight default link zsdlFunction Function
highlight default link zsdlOperator Keyword
highlight default link zsdlDecorator PreProc
highlight default link zsdlLongString zsdlString
highlight default link zsdlComment Comment
highlight default link zsdlTag Special
highlight default link zsdlAnchor Label
highlight default link zsdlDash Delimiter
highlight default link zsdlBracket Delimiter
highlight default link zsdlBlockScalar Special
highlight default link zsdlString String
highlight default link zsdlBlockText zsdlString
highlight default link zsdlEscape SpecialChar
highlight default link zsdlNull Constant
highlight default link zsdlBoolean Boolean
highlight default link zsdlNumber Number
highlight default link zsdlFloat Float
highlight default link zsdlLiteralString zsdlString
highlight default link zsdlLiteralNumber zsdlNumber
highlight default link zsdlLiteralName Constant

let b:current_syntax = 'zsdl'
