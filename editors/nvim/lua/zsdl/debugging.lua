--- Attaches nvim-dap to a target that the server holds for a debugger.
local M = {}

---@class zsdl.Attachment
---@field adapter 'debugpy'|'js-debug'
---@field host string
---@field port integer
---@field configuration table

--- Whether nvim-dap is installed.
---@return boolean
function M.is_available()
  return (pcall(require, 'dap'))
end

---@param attachment zsdl.Attachment
function M.attach(attachment)
  local dap = require('dap')
  -- debugpy is its own adapter. js-debug is a program that the user has set up.
  local adapter = 'pwa-node'
  if attachment.adapter == 'debugpy' then
    adapter = 'zsdl-debugpy'
    dap.adapters[adapter] = { type = 'server', host = attachment.host, port = attachment.port }
  elseif not dap.adapters[adapter] then
    local message = "Debugging Node needs js-debug as nvim-dap's adapter 'pwa-node'. See :help zsdl-debugging"
    vim.notify(message, vim.log.levels.WARN)
    require('zsdl.commands').cancel()
    return
  end
  local own = { type = adapter, name = 'zsdl', cwd = vim.fn.getcwd() }
  dap.run(vim.tbl_extend('force', attachment.configuration, own), { new = true })
end

return M
