--- Finds out whether the configured zsdl program works.
local M = {}

local TIMEOUT_MS = 10000

M.advice = 'Install zsdl (`go install ./cmd/...` in its checkout) and put it on PATH, '
  .. "or name it: vim.lsp.config('zsdl', { cmd = { '/path/to/zsdl', 'lsp' } })"

--- The command that asks the configured program for its version; nil if the
--- user starts the server in a way of their own.
---@return string[]?
local function version_command()
  local cmd = vim.lsp.config.zsdl.cmd
  for index, word in ipairs(type(cmd) == 'table' and cmd or {}) do
    if word == 'lsp' then
      return vim.list_extend(vim.list_slice(cmd, 1, index - 1), { '--version' })
    end
  end
end

--- Returns the program's version line, or nil and what is wrong with it.
---@return string? version
---@return string? problem
function M.probe()
  local command = version_command()
  if not command then
    return 'started by your own `cmd`'
  end
  local path = vim.fn.exepath(command[1])
  if path == '' then
    return nil, ('The zsdl program "%s" was not found, or is not executable.'):format(command[1])
  end
  local started, process = pcall(vim.system, command, { text = true })
  local ended = started and process:wait(TIMEOUT_MS) or { stdout = '', stderr = 'it could not be started' }
  if ended.code == 0 and vim.startswith(ended.stdout, 'zsdl ') then
    return ('%s (%s)'):format(vim.trim(ended.stdout), path)
  end
  local said = (ended.stderr .. '\n' .. ended.stdout):match('[^\n]+') or 'it printed no version'
  return nil, ('"%s" is not a working zsdl program: %s.'):format(path, said)
end

local probed = false

--- Neovim only logs a server that it cannot start; this tells the user, once.
function M.warn_if_unusable()
  if probed or vim.lsp.is_enabled and not vim.lsp.is_enabled('zsdl') then
    return
  end
  probed = true
  vim.schedule(function()
    local _, problem = M.probe()
    if problem then
      vim.notify(problem .. '\n' .. M.advice, vim.log.levels.WARN)
    end
  end)
end

return M
