-- Runs each test in a new editor: nvim --clean --headless -n -l test/run.lua [TEXT]
-- With TEXT, only the tests whose names contain it. zsdl must be on PATH.
local here = vim.fs.dirname(arg[0])
local Editor = dofile(here .. '/editor.lua')

local passed, failed = 0, 0
for _, file in ipairs(vim.fn.glob(here .. '/*_test.lua', true, true)) do
  for name, test in vim.spairs(dofile(file)) do
    if name:find(arg[1] or '', 1, true) then
      local editor = Editor.start()
      local ok, problem = pcall(function()
        test(editor)
        local message = editor:lua('return vim.v.errmsg')
        assert(message == '', message)
      end)
      editor:stop()
      io.write(ok and 'ok    ' or 'FAIL  ', name, '\n', ok and '' or problem .. '\n')
      passed, failed = passed + (ok and 1 or 0), failed + (ok and 0 or 1)
    end
  end
end
io.write(('Neovim %s\n%d passed, %d failed\n'):format(vim.version(), passed, failed))
os.exit((failed == 0 and passed > 0) and 0 or 1)
