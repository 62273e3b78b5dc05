local tests = {}

local function run_lens(editor, line)
  editor:expect('lenses', ('%%[%d%%] '):format(line))
  editor:lua('vim.fn.cursor(..., 1); vim.lsp.codelens.run()', line)
end

tests['runs a passing and a failing invariant from their lenses'] = function(editor)
  editor:open('math.zspec.zsdl')
  run_lens(editor, 7)
  editor:expect('screen', '✓ invariant sqrt.negative:')
  editor:expect('lenses', '%[7%] [^\n]*[Pp]assed')

  run_lens(editor, 11)
  editor:expect('screen', '✗ invariant floor.negative:.*eq: %-1 +← expected %-1, got %-2')
  editor:expect('lenses', '%[11%] [^\n]*[Ff]ailed')
  editor:expect('diagnostics', '13: [^\n]*%-2')
  editor:expect('quickfix', '^13: floor.negative: [^\n]*%-2[^\n]*$')
end

tests['clears a failure when its invariant is edited, and runs the unsaved text'] = function(editor)
  editor:open('math.zspec.zsdl')
  editor:command('ZsdlRun file')
  editor:expect('notifications', '4 invariants: 3 passed, 1 failed, 0 skipped')
  editor:expect('quickfix', 'floor.negative')

  editor:command('13s/-1/-2/')
  editor:expect('quickfix', '^$')
  editor:expect('screen', '\n  invariant floor.negative:')
  editor:command('ZsdlRun')
  editor:expect('screen', '✓ invariant floor.negative:')
  editor:expect('lenses', '%[11%] [^\n]*[Pp]assed')
end

tests['runs the row at the cursor, and no other'] = function(editor)
  editor:open('math.zspec.zsdl')
  editor:go_to('coprime')
  editor:command('ZsdlRun')
  editor:expect('notifications', '^1 invariants?: 1 passed')
  editor:expect('screen', '✓ +%- %[coprime.*\n +%- %[shared')
end

tests['leads to a failure in a rows_from file'] = function(editor)
  vim.fn.writefile({ '{"id": "wrong", "args": [2, 4], "expected": 1}' }, editor.folder .. '/more.jsonl')
  editor:open('math.zspec.zsdl')
  editor:lua('vim.fn.append("$", "  rows_from: more.jsonl")')
  editor:command('ZsdlRun file')
  editor:expect('quickfix', 'gcd.wrong')
  editor:command('silent hide clast')
  editor:expect('screen', '✗ {"id": "wrong"[^\n]*← expected 1, got 2')
end

tests['gives a new invariant a lens'] = function(editor)
  editor:open('math.zspec.zsdl')
  editor:type('Go<CR>invariant new:<CR>call: ceil(0.5)<CR>eq: 1<Esc>')
  editor:expect('lenses', '%[24%] [^\n]*Run')
end

tests['names a library that is missing'] = function(editor)
  editor:open('math.zspec.zsdl')
  editor:command('3s/math/no_such_module/')
  editor:command('ZsdlRun file')
  editor:expect('notifications', 'no_such_module')
end

tests['runs nothing on opening, and cancels a run'] = function(editor)
  editor:open('witness.zspec.zsdl')
  editor:expect('lenses', '%[11%] ')
  assert(not vim.uv.fs_stat(editor.folder .. '/imported'), 'opening the spec loaded its library')

  run_lens(editor, 11)
  local pid
  editor:wait('the invariant to start', function()
    local file = editor.folder .. '/stalling'
    pid = vim.uv.fs_stat(file) and tonumber(vim.fn.readfile(file)[1] or '')
    return pid ~= nil
  end)
  editor:command('ZsdlCancel')
  editor:wait('its process to end', function()
    return not vim.uv.kill(pid, 0)
  end)
end

return tests
