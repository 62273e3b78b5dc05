local tests = {}

tests['shows a diagnostic and applies its fix'] = function(editor)
  editor:open('typo.zspec.zsdl')
  editor:expect('diagnostics', '9: [^\n]*fucntion')
  editor:go_to('fucntion')
  editor:lua('vim.lsp.buf.code_action({ context = { only = { "quickfix" } }, apply = true })')
  editor:expect('text', '\n  function: ceil\n')
  editor:expect('diagnostics', '^$')
end

tests['completes a kind, with its required fields'] = function(editor)
  editor:open('math.zspec.zsdl')
  editor:type('Go<CR>invariant new:<CR>kind: python_call_rai<C-x><C-o>')
  editor:expect('text', 'kind: python_call_raises')
  editor:type('<C-y>')
  editor:expect('text', '\n  kind: python_call_raises\n  function:.*\n  expected_exception:')
end

tests["completes the library's own names, once that is turned on"] = function(editor)
  -- Introspection is confined, and this library writes a file as it loads.
  vim.fn.writefile({ 'allow_write = ["."]' }, editor.folder .. '/zsdl.toml')
  editor:lua('vim.lsp.config("zsdl", { settings = { zsdl = { introspection = true } } })')
  editor:open('witness.zspec.zsdl')
  editor:type('Go<CR>invariant new:<CR>call: ans')
  editor:complete('new:\n  call: answer')
end

tests['describes a kind on hover'] = function(editor)
  editor:open('math.zspec.zsdl')
  editor:go_to('python_call_eq')
  editor:type('K')
  editor:wait('a hover window', function()
    return editor:lua('return vim.b.lsp_floating_preview ~= nil')
  end)
  editor:lua('vim.api.nvim_set_current_win(vim.b.lsp_floating_preview)')
  editor:expect('text', 'python_call_eq.*expected')
end

tests['formats'] = function(editor)
  editor:open('typo.zspec.zsdl')
  editor:lua('vim.lsp.buf.format({ timeout_ms = 60000 })')
  editor:expect('text', '\n  args: %[0.5%]\n  expected: 1$')
end

tests['shows the compiled JSON'] = function(editor)
  editor:open('math.zspec.zsdl')
  editor:command('ZsdlCompile')
  editor:expect('text', '"canonical_name": "math"')
end

tests['reports its health'] = function(editor)
  editor:open('math.zspec.zsdl')
  editor:command('checkhealth zsdl')
  editor:expect('text', 'OK zsdl .*OK The server is running.*pyright.*TypeScript')
end

tests['says what to do about a missing program'] = function(editor)
  editor:lua('vim.lsp.config("zsdl", { cmd = { "./absent", "lsp" } })')
  editor:command('edit math.zspec.zsdl')
  editor:expect('notifications', '"./absent" was not found.*Install zsdl')
  editor:command('ZsdlRun')
  editor:expect('notifications', 'not running. See :checkhealth zsdl')
  editor:command('checkhealth zsdl')
  editor:expect('text', 'ERROR.*was not found.*Install zsdl')
end

tests['says what to do about a broken program'] = function(editor)
  vim.fn.writefile({ '#!/bin/sh', 'echo "out of order" >&2', 'exit 3' }, editor.folder .. '/broken')
  vim.fn.setfperm(editor.folder .. '/broken', 'rwx------')
  editor:lua('vim.lsp.config("zsdl", { cmd = { "./broken", "lsp" } })')
  editor:command('edit math.zspec.zsdl')
  editor:expect('notifications', 'not a working zsdl program: out of order.*Install zsdl')
end

return tests
