local M = {}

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
  end
  if #clients == 0 then
    vim.health.info('The server is not running. It starts when you open a .zsdl file.')
  end
end

return M
