-- What works without the server.
local tests = {}

local function scratch(editor, text)
  editor:lua('vim.lsp.enable("zsdl", false)')
  editor:command('edit new.zspec.zsdl')
  editor:lua('vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(..., "\\n"))', text)
end

tests['highlights each part of a spec'] = function(editor)
  scratch(editor, [=[
backend: python_module(os.path)
notes: |
  key: "prose # still
words: it's [plain] text # remark
invariant stepped:
  steps: |
    raises KeyError: d.popitem(77)  # why
    @wraps
    def visit(item):
      return f"{item}" if item.pass else raise(9)
    page = '''first
      for second'''
  after: del stock[0]
invariant a.b-c:
  kind: python_call_eq
  call: dumps("x", 15, indent=None)
  skip_if: 'platform == "win32" or lib_version == "2"'
  args: [no, nope, 1e3, 1.25, 0xFF, ~, !b64 aGk=, {depth: &top "deep"}, *top]
  rows:
    - [open, {skip_if: "not False"}, "never closed
table recovered:]=])
  local groups = {
    ['python_module'] = 'zsdlFunction',
    ['key:'] = 'zsdlBlockText',
    ['# still'] = 'zsdlBlockText',
    ['words'] = 'zsdlKey',
    ['[plain]'] = 'zsdlPlain',
    ['# remark'] = 'zsdlComment',
    ['invariant'] = 'zsdlHeading',
    ['raises'] = 'zsdlOperator',
    ['KeyError'] = 'zsdlType',
    ['popitem'] = 'zsdlFunction',
    ['# why'] = 'zsdlComment',
    ['@wraps'] = 'zsdlDecorator',
    ['def '] = 'zsdlOperator',
    ['f"{'] = 'zsdlLiteralString',
    ['pass else'] = 'zsdlSteps',
    ['raise('] = 'zsdlFunction',
    ['for second'] = 'zsdlLongString',
    ['del '] = 'zsdlOperator',
    ['a.b-c'] = 'zsdlId',
    ['python_call_eq'] = 'zsdlType',
    ['dumps'] = 'zsdlFunction',
    ['"x"'] = 'zsdlLiteralString',
    ['15'] = 'zsdlLiteralNumber',
    ['None'] = 'zsdlLiteralName',
    ['"win32"'] = 'zsdlLiteralString',
    ['or lib'] = 'zsdlOperator',
    ['no,'] = 'zsdlFlowBoolean',
    ['nope'] = 'zsdlFlowPlain',
    ['1e3'] = 'zsdlFlowPlain',
    ['1.25'] = 'zsdlFlowFloat',
    ['0xFF'] = 'zsdlFlowNumber',
    ['~'] = 'zsdlFlowNull',
    ['!b64'] = 'zsdlTag',
    ['depth'] = 'zsdlFlowKey',
    ['"deep"'] = 'zsdlString',
    ['*top'] = 'zsdlAnchor',
    ['- ['] = 'zsdlDash',
    ['not False'] = 'zsdlOperator',
    ['table'] = 'zsdlHeading',
  }
  for text, expected in vim.spairs(groups) do
    editor:go_to(text)
    local group = editor:lua('return vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name")')
    assert(group == expected, ('%s is %s, not %s'):format(text, group, expected))
  end
end

tests['indents new lines, and leaves written ones alone'] = function(editor)
  scratch(editor, '')
  editor:type('itable t:  # why<CR>setup:<CR>- content: |<CR>text<Esc>o<C-d>path: a<CR>dir: no<CR><CR>')
  editor:type('table u:<Esc>gg=G')
  editor:expect('text', '^' .. vim.pesc([[
table t:  # why
  setup:
    - content: |
        text
      path: a
      dir: no

table u:]]) .. '$')
end

tests['indents the blocks of steps'] = function(editor)
  scratch(editor, '')
  editor:type('iinvariant a:<CR>steps: |<CR>def f(n):<CR>if n:<CR>g()<CR>elif m:<CR>return 1<CR>else:<CR>pass<CR>')
  editor:type('return 2<CR>f(1)<CR><C-d>description: |<CR>It says:<CR>return it<CR>soon<Esc>')
  editor:expect('text', '^' .. vim.pesc([[
invariant a:
  steps: |
    def f(n):
      if n:
        g()
      elif m:
        return 1
      else:
        pass
      return 2
    f(1)
  description: |
    It says:
      return it
      soon]]) .. '$')
end

tests['comments a line out'] = function(editor)
  scratch(editor, '  eq: 1')
  editor:type('gcc')
  editor:expect('text', '^  # eq: 1$')
end

tests['has a help page with current tags'] = function(editor)
  local doc = editor:lua('return vim.fs.dirname(vim.api.nvim_get_runtime_file("doc/zsdl.txt", false)[1])')
  vim.uv.fs_copyfile(doc .. '/zsdl.txt', editor.folder .. '/zsdl.txt')
  editor:command('helptags .')
  local current = vim.deep_equal(vim.fn.readfile(doc .. '/tags'), vim.fn.readfile(editor.folder .. '/tags'))
  assert(current, 'doc/tags is stale: run :helptags on its folder')
  editor:command('help :ZsdlRun')
  editor:expect('screen', 'Run the invariant or row at the cursor')
end

return tests
