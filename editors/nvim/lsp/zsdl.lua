--- Whether a corpus or a model has a spec in its folder or the two above.
---@param path string
local function is_near_a_spec(path)
  return vim.iter(vim.fs.parents(path)):take(3):any(function(folder)
    return vim.iter(vim.fs.dir(folder)):any(function(name)
      return vim.endswith(name, '.zsdl')
    end)
  end)
end

--- Lenses and code actions run as :ZsdlRun does, so that they report alike.
---@param command lsp.Command
local function run(command, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  require('zsdl.commands').run_selection(client, command.command, command.arguments[1])
end

---@type vim.lsp.Config
return {
  cmd = { 'zsdl', 'lsp' },
  filetypes = { 'zsdl', 'jsonl', 'starlark' },
  root_markers = { 'zsdl.toml', '.git' },
  root_dir = function(bufnr, attach)
    local is_spec = vim.bo[bufnr].filetype == 'zsdl'
    if is_spec or vim.fs.root(bufnr, 'zsdl.toml') or is_near_a_spec(vim.api.nvim_buf_get_name(bufnr)) then
      attach(vim.fs.root(bufnr, vim.lsp.config.zsdl.root_markers))
    end
  end,
  init_options = { events = true },
  before_init = function(params)
    local found = { debugging = require('zsdl.debugging').is_available() }
    params.initializationOptions = vim.tbl_extend('keep', params.initializationOptions or {}, found)
  end,
  capabilities = { workspace = { codeLens = { refreshSupport = true } } },
  commands = {
    ['zsdl.run'] = run,
    ['zsdl.debug'] = run,
    ['zsdl.strength'] = function()
      require('zsdl.commands').show_strength()
    end,
  },
  handlers = {
    ['zsdl/attach'] = function(_, params)
      require('zsdl.debugging').attach(params)
    end,
    ['zsdl/outcomes'] = function(_, params, context)
      require('zsdl.outcomes').replace(params.uri, params.results, vim.lsp.get_client_by_id(context.client_id))
    end,
    ['workspace/codeLens/refresh'] = function(_, _, context)
      require('zsdl.lenses').refresh_all(vim.lsp.get_client_by_id(context.client_id))
      return vim.NIL
    end,
  },
}
