--- The :Zsdl commands. Each is a command of the server.
local M = {}

local levels = vim.log.levels

--- The server of the current buffer; without one, tells the user why not.
---@return vim.lsp.Client?
local function attached_client()
  local client = vim.lsp.get_clients({ name = 'zsdl', bufnr = 0 })[1]
  if not client then
    local reason = vim.bo.filetype == 'zsdl' and 'The zsdl server is not running. See :checkhealth zsdl'
      or 'This buffer is not a ZSDL spec.'
    vim.notify(reason, levels.WARN)
  end
  return client
end

---@param client vim.lsp.Client
---@param command string
---@param argument table
---@param on_result fun(result: any)
local function execute(client, command, argument, on_result)
  client:request('workspace/executeCommand', { command = command, arguments = { argument } }, function(err, result)
    if err then
      vim.notify(err.message, levels.WARN)
    else
      on_result(result)
    end
  end, vim.api.nvim_get_current_buf())
end

---@param summary { failed: integer, message: string, problems: { message: string }[] }
local function report(summary)
  if #summary.problems > 0 then
    for _, problem in ipairs(summary.problems) do
      vim.notify(problem.message, levels.WARN)
    end
  elseif summary.failed > 0 then
    require('zsdl.outcomes').list_failures()
    vim.notify(summary.message .. ' (see :copen)', levels.WARN)
  else
    vim.notify(summary.message)
  end
end

--- Runs a selection, as docs/lsp.md describes it.
---@param client vim.lsp.Client
---@param command 'zsdl.run'|'zsdl.debug'
---@param selection table
function M.run_selection(client, command, selection)
  execute(client, command, selection, report)
end

--- Runs what is at the cursor, or with the word "file", the whole spec.
---@param command 'zsdl.run'|'zsdl.debug'
---@param words string[]
function M.run(command, words)
  local whole, implementation = false, nil
  for _, word in ipairs(words) do
    whole, implementation = whole or word == 'file', word:match('^%-%-impl=(.+)') or implementation
    if word ~= 'file' and not word:find('^%-%-impl=.') then
      vim.notify('This command takes only the word "file" and --impl=NAME.', levels.WARN)
      return
    end
  end
  local client = attached_client()
  if client then
    local cursor = vim.lsp.util.make_position_params(0, client.offset_encoding)
    M.run_selection(client, command, {
      uri = cursor.textDocument.uri,
      position = not whole and cursor.position or nil,
      implementation = implementation,
    })
  end
end

--- Runs as M.run does, under nvim-dap.
---@param words string[]
function M.debug(words)
  if require('zsdl.debugging').is_available() then
    M.run('zsdl.debug', words)
  else
    vim.notify('Debugging needs nvim-dap. In a terminal, `zsdl verify --debug` works without it.', levels.WARN)
  end
end

--- Stops every run.
function M.cancel()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'zsdl' })) do
    execute(client, 'zsdl.cancel', vim.empty_dict(), function() end)
  end
end

--- Opens text in a scratch window.
---@param text string
---@param filetype string
local function show(text, filetype)
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, vim.split(text, '\n', { trimempty = true }))
  vim.api.nvim_open_win(bufnr, true, { vertical = true })
  vim.bo[bufnr].filetype = filetype
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.bo[bufnr].modifiable = false
end

--- Opens the current spec's compiled JSON.
function M.show_compiled()
  local client = attached_client()
  if client then
    execute(client, 'zsdl.compile', { uri = vim.uri_from_bufnr(0) }, function(json)
      show(json, 'json')
    end)
  end
end

--- Measures the current spec's strength, and opens the report.
function M.show_strength()
  local client = attached_client()
  if client then
    execute(client, 'zsdl.strength', { uri = vim.uri_from_bufnr(0), format = 'text' }, function(text)
      show(text, 'text')
    end)
  end
end

--- Drafts cases for some functions, or for all.
---@param names string
function M.draft(names)
  local client = attached_client()
  if client then
    execute(client, 'zsdl.draft', { uri = vim.uri_from_bufnr(0), ['function'] = names }, function() end)
  end
end

--- Opens what the invariant or row at the cursor printed in its last run.
function M.show_output()
  local result = require('zsdl.outcomes').at_cursor()
  if not result then
    vim.notify('Nothing at the cursor has run. Use :ZsdlRun first.', levels.WARN)
  elseif not result.output then
    vim.notify(result.id .. ' printed nothing.')
  else
    show(result.output, 'text')
  end
end

return M
