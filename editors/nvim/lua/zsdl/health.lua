local M = {}

local TIMEOUT_MS = 20000

--- Reports the type engines that the server finds for the open specs.
---@param client vim.lsp.Client
local function check_engines(client)
  local response = client:request_sync('zsdl/engines', vim.empty_dict(), TIMEOUT_MS)
  if not (response and response.result) then
    vim.health.warn('The server did not say which type engines it has.')
    return
  end
  for _, engine in ipairs(response.result) do
    if engine.found then
      vim.health.ok(engine.name .. ' ' .. engine.found)
    else
      vim.health.warn(engine.problem)
    end
  end
end

--- The report of :checkhealth zsdl.
function M.check()
  vim.health.start('zsdl')
  if vim.fn.has('nvim-0.11') == 0 then
    vim.health.error('This Neovim is too old.', 'Install Neovim 0.11 or later.')
    return
  end

  local program = require('zsdl.program')
  local version, problem = program.probe()
  if version then
    vim.health.ok(version)
  else
    vim.health.error(problem, program.advice)
  end

  local clients = vim.lsp.get_clients({ name = 'zsdl' })
  for _, client in ipairs(clients) do
    vim.health.ok('The server is running for ' .. (client.root_dir or 'files outside any project'))
    check_engines(client)
  end
  if #clients == 0 then
    vim.health.info('The server is not running. It starts when you open a .zsdl file.')
  end
end

return M
