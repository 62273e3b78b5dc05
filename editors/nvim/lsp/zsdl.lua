---@type vim.lsp.Config
return {
  cmd = { 'zsdl', 'lsp' },
  filetypes = { 'zsdl' },
  root_markers = { 'zsdl.toml', '.git' },
  init_options = { events = true },
  capabilities = { workspace = { codeLens = { refreshSupport = true } } },
  commands = {
    -- Lenses and code actions run as :ZsdlRun does, so that they report alike.
    ['zsdl.run'] = function(command, context)
      require('zsdl.commands').run_selection(vim.lsp.get_client_by_id(context.client_id), command.arguments[1])
    end,
  },
  handlers = {
    ['zsdl/outcomes'] = function(_, params, context)
      require('zsdl.outcomes').replace(params.uri, params.results, vim.lsp.get_client_by_id(context.client_id))
    end,
    ['workspace/codeLens/refresh'] = function(_, _, context)
      require('zsdl.lenses').refresh_all(vim.lsp.get_client_by_id(context.client_id))
      return vim.NIL
    end,
  },
}
