--- A real Neovim with the plugin, driven by keys and read from its screen.
local Editor = {}
Editor.__index = Editor

local DEADLINE_MS = 60000

local plugin = vim.fs.normalize(vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h'))
local testdata = vim.fs.joinpath(vim.fs.dirname(plugin), 'testdata')

--- Starts an editor in a new copy of testdata, in a folder whose name has a space.
function Editor.start()
  local home = vim.fn.tempname()
  local folder = home .. '/my specs'
  vim.fn.mkdir(folder, 'p')
  for name in vim.fs.dir(testdata) do
    vim.uv.fs_copyfile(testdata .. '/' .. name, folder .. '/' .. name)
  end
  local channel = vim.fn.jobstart({
    vim.v.progpath, '--clean', '--embed', '--headless', '-n',
    '--cmd', 'set lines=60 columns=200',
    '--cmd', ('lua vim.opt.runtimepath:prepend(%q)'):format(plugin),
  }, { rpc = true, cwd = folder, env = { XDG_STATE_HOME = home } })
  local editor = setmetatable({ channel = channel, folder = folder }, Editor)
  editor:lua('_G.notified = {}; vim.notify = function(message) table.insert(_G.notified, message) end')
  editor:lua([[
    _G.answers = 0
    vim.api.nvim_create_autocmd('LspRequest', { callback = function(event)
      local request = event.data.request
      if request.type == 'complete' and request.method == _G.awaited then
        _G.answers = _G.answers + 1
      end
    end })
  ]])
  return editor
end

function Editor:stop()
  vim.fn.jobstop(self.channel)
  vim.fn.jobwait({ self.channel }, DEADLINE_MS)
end

--- Runs code in the editor, with the other arguments as `...`.
function Editor:lua(code, ...)
  -- An editor that waits at a prompt would never answer.
  assert(not vim.rpcrequest(self.channel, 'nvim_get_mode').blocking, 'the editor waits at a prompt')
  return vim.rpcrequest(self.channel, 'nvim_exec_lua', code, { ... })
end

function Editor:command(command)
  self:lua('vim.cmd(...)', command)
end

function Editor:type(keys)
  vim.rpcrequest(self.channel, 'nvim_input', keys)
end

--- Opens a spec and waits for the server.
function Editor:open(name)
  self:command('edit ' .. name)
  self:wait('the server to attach', function()
    return self:lua('return #vim.lsp.get_clients({ bufnr = 0, name = "zsdl" })') == 1
  end)
end

--- Puts the cursor on the first occurrence of text.
function Editor:go_to(text)
  assert(self:lua([[vim.fn.cursor(1, 1); return vim.fn.search('\\V' .. ..., 'c')]], text) > 0, text .. ' is missing')
end

function Editor:text()
  return self:lua('return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\\n")')
end

function Editor:screen()
  return self:lua([[
    vim.cmd.redraw()
    local rows = {}
    for row = 1, vim.o.lines do
      local cells = {}
      for column = 1, vim.o.columns do
        cells[column] = vim.fn.screenstring(row, column)
      end
      rows[row] = table.concat(cells):gsub(' +$', '')
    end
    return table.concat(rows, '\n')
  ]])
end

function Editor:notifications()
  return self:lua('return table.concat(_G.notified, "\\n")')
end

function Editor:diagnostics()
  return self:lua([[
    return vim.iter(vim.diagnostic.get(0)):map(function(d) return (d.lnum + 1) .. ': ' .. d.message end):join('\n')
  ]])
end

function Editor:quickfix()
  return self:lua([[
    return vim.iter(vim.fn.getqflist()):map(function(item) return item.lnum .. ': ' .. item.text end):join('\n')
  ]])
end

--- The titles of the lenses, each after its line number.
function Editor:lenses()
  return self:lua([[
    return vim.iter(vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or 0)):map(function(found)
      local lens = found.lens or found
      return ('[%d] %s\n'):format(lens.range.start.line + 1, lens.command.title)
    end):join('')
  ]])
end

function Editor:wait(what, condition)
  if not vim.wait(DEADLINE_MS, condition, 50) then
    error(('gave up waiting for %s. The screen:\n%s\n%s'):format(what, self:screen(), self:notifications()), 2)
  end
end

--- Types keys that send a request, until the condition holds after its answer. One try may not be enough,
--- since the server answers without a library that is still loading.
function Editor:ask(keys, method, condition)
  local deadline = vim.uv.now() + DEADLINE_MS
  repeat
    assert(vim.uv.now() < deadline, ('%s never gave what was wanted. The screen:\n%s'):format(method, self:screen()))
    self:lua('_G.awaited, _G.answers = ..., 0', method)
    self:type(keys)
    self:wait('an answer to ' .. method, function()
      return self:lua('return _G.answers > 0')
    end)
  until condition()
end

--- Asks for completions until the first one leaves the text matching a Lua pattern.
function Editor:complete(pattern)
  self:ask('<C-x><C-o>', 'textDocument/completion', function()
    return self:text():find(pattern) ~= nil
  end)
end

--- Waits until what a method such as "screen" returns matches a Lua pattern.
function Editor:expect(method, pattern)
  local seen
  vim.wait(DEADLINE_MS, function()
    seen = self[method](self)
    return seen:find(pattern) ~= nil
  end, 50)
  if not seen:find(pattern) then
    error(('%s never matched %q:\n%s\n%s'):format(method, pattern, seen, self:notifications()), 2)
  end
end

return Editor
