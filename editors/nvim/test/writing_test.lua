local tests = {}

--- Types, and accepts the completion that leaves the text matching a pattern.
local function complete(editor, typed, pattern)
  editor:type(typed)
  editor:complete(pattern)
  editor:type('<C-y>')
end

local function quick_fix(editor, text)
  editor:go_to(text)
  editor:lua('vim.lsp.buf.code_action({ context = { only = { "quickfix" } }, apply = true })')
end

tests['types a spec with steps from an empty file'] = function(editor)
  editor:lua('vim.lsp.config("zsdl", { settings = { zsdl = { introspection = true } } })')
  editor:command('set completeopt+=menuone')
  editor:open('queue.zspec.zsdl')
  editor:type('ispec: queue<CR>version: N/A<CR>provenance: {derived_from: [the manual]}<CR>')
  complete(editor, 'backend: python_module(collecti', 'python_module%(collections')
  complete(editor, ')<CR><CR>invariant rotate:<CR>steps: |<CR>d = deq', 'd = deque')
  complete(editor, '([1, 2])<CR>d.rot', 'd%.rotate')
  editor:expect('text', 'rotate%(%)')
  editor:type('1<Esc>oassert Counter(d).most_common(')
  editor:ask('<C-s>', 'textDocument/signatureHelp', function()
    return editor:lua([[
      local window = vim.b.lsp_floating_preview
      local lines = window and vim.fn.getbufline(vim.fn.winbufnr(window), 1, '$') or {}
      return table.concat(lines):find('most_common%(n=None%)') ~= nil
    ]])
  end)
  editor:type('1) == [(2, 1)]<CR>assert d.poplfet() == 2<Esc>')

  editor:expect('diagnostics', 'has no `poplfet`')
  quick_fix(editor, 'poplfet')
  editor:expect('text', 'd%.popleft%(%)')
  editor:expect('diagnostics', '^$')
  editor:command('ZsdlRun')
  editor:expect('screen', '✓ invariant rotate:')

  editor:type('Goinvariant next:')
  editor:expect('text', '\ninvariant next:$')
end

tests['runs on a chosen implementation, and accepts a value in a JSONL case'] = function(editor)
  vim.fn.writefile({ '{"id": "wrong", "args": [2, 4], "expected": 1}' }, editor.folder .. '/cases.jsonl')
  vim.fn.writefile({ 'def gcd(a, b):', '    return 3' }, editor.folder .. '/gcd.star')
  editor:open('math.zspec.zsdl')
  editor:lua('vim.fn.append(3, "implementations: {model: {backend: model(gcd.star)}}")')
  editor:lua('vim.fn.append("$", { "table cases: {kind: outcome, function: gcd, rows_from: cases.jsonl}" })')
  editor:command('set hidden')
  editor:open('gcd.star')
  assert(editor:lua('return vim.fn.synID(1, 1, true)') ~= 0, 'the model has no colours')

  editor:open('cases.jsonl')
  editor:command('ZsdlRun --impl=model')
  editor:expect('diagnostics', 'on model: [^\n]*3')
  editor:command('ZsdlRun')
  editor:expect('diagnostics', '^1: returns 2')
  quick_fix(editor, 'wrong')
  editor:expect('text', '"expected": 2}')
end

tests['marks a weak pass'] = function(editor)
  editor:open('math.zspec.zsdl')
  editor:command('8s/$/.hex()/')
  editor:command('ZsdlRun')
  editor:expect('screen', '⚠ invariant sqrt.negative:.*← [^\n]*before the last call')
end

return tests
