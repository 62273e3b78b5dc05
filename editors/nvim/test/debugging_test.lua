local tests = {}

tests["lists a failure's stack, and leads into the library"] = function(editor)
  editor:open('tally.zspec.zsdl')
  editor:command('ZsdlRun file')
  editor:expect('quickfix', '^14: nobody: [^\n]*ZeroDivisionError[^\n]*\n11: +in divide\n7: +in share$')
  editor:command('silent cc 2')
  editor:expect('text', '^"""A library to debug')
  assert(editor:lua('return vim.fn.line(".")') == 11)
end

tests['shows what a passing invariant printed'] = function(editor)
  editor:open('tally.zspec.zsdl')
  editor:go_to('bill = 21')
  editor:command('ZsdlRun')
  editor:expect('screen', '✓ invariant evenly:')
  editor:command('ZsdlOutput')
  editor:expect('text', 'sharing 21')
end

tests['shows strength by function'] = function(editor)
  editor:open('tally.zspec.zsdl')
  editor:command('ZsdlStrength')
  editor:expect('text', 'wrong libraries caught.*divide')
end

tests['says that debugging needs nvim-dap'] = function(editor)
  editor:open('tally.zspec.zsdl')
  editor:command('ZsdlDebug')
  editor:expect('notifications', 'needs nvim%-dap')
end

-- nvim-dap is in no package registry. This stands in for it, and holds
-- a real conversation with the adapter that it is given.
local STAND_IN = [[
  local dap = { adapters = {} }
  package.loaded.dap = dap
  function dap.run(configuration)
    local adapter, socket, count = dap.adapters[configuration.type], vim.uv.new_tcp(), 0
    local function send(command, arguments)
      count = count + 1
      local body = vim.json.encode({ seq = count, type = 'request', command = command, arguments = arguments })
      socket:write(('Content-Length: %d\r\n\r\n%s'):format(#body, body))
    end
    local breakpoint = { source = { path = vim.api.nvim_buf_get_name(0) }, breakpoints = { { line = 10 } } }
    local heard, is_configured = '', false
    socket:connect(adapter.host, adapter.port, function()
      send('initialize', { adapterID = 'stand-in', pathFormat = 'path' })
      send('attach', configuration)
      socket:read_start(function(_, chunk)
        heard = heard .. (chunk or '')
        if not is_configured and heard:find('"event": "initialized"') then
          is_configured = true
          send('setBreakpoints', breakpoint)
          send('configurationDone', vim.empty_dict())
        end
        _G.has_stopped = heard:find('"reason": "breakpoint"') ~= nil
      end)
    end)
  end
]]

tests['hands debugpy to nvim-dap, which stops in the steps'] = function(editor)
  editor:lua(STAND_IN)
  local python = assert(vim.env.DEBUG_PYTHON, 'DEBUG_PYTHON is not set; `make test-nvim` sets it')
  editor:lua("vim.lsp.config('zsdl', { settings = { zsdl = { python = ... } } })", python)
  editor:open('tally.zspec.zsdl')
  editor:expect('lenses', '%[7%] Debug')
  editor:go_to('bill = 21')
  editor:command('ZsdlDebug')
  editor:wait('the breakpoint', function()
    return editor:lua('return _G.has_stopped == true')
  end)
  editor:command('ZsdlCancel')
end

tests['says that debugging Node needs js-debug'] = function(editor)
  editor:lua(STAND_IN)
  editor:open('greet.zspec.zsdl')
  editor:go_to('who = ')
  editor:command('ZsdlDebug')
  editor:expect('notifications', 'needs js%-debug')
end

return tests
