if vim.g.loaded_zsdl then
  return
end
vim.g.loaded_zsdl = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('The zsdl plugin needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

local function run_words()
  return { 'file', '--impl=' }
end

vim.api.nvim_create_user_command('ZsdlRun', function(command)
  require('zsdl.commands').run('zsdl.run', command.fargs)
end, { desc = 'Run the invariant, row or table at the cursor, or the file', nargs = '*', complete = run_words })

vim.api.nvim_create_user_command('ZsdlDebug', function(command)
  require('zsdl.commands').debug(command.fargs)
end, { desc = 'Debug the invariant, row or table at the cursor with nvim-dap', nargs = '*', complete = run_words })

vim.api.nvim_create_user_command('ZsdlOutput', function()
  require('zsdl.commands').show_output()
end, { desc = 'Show what the invariant at the cursor printed' })

vim.api.nvim_create_user_command('ZsdlStrength', function()
  require('zsdl.commands').show_strength()
end, { desc = 'Measure the strength of this spec, by function' })

vim.api.nvim_create_user_command('ZsdlDraft', function(command)
  require('zsdl.commands').draft(command.args)
end, { desc = 'Draft cases for the named functions, or for all', nargs = '*' })

vim.api.nvim_create_user_command('ZsdlCancel', function()
  require('zsdl.commands').cancel()
end, { desc = 'Stop the invariants that are running' })

vim.api.nvim_create_user_command('ZsdlCompile', function()
  require('zsdl.commands').show_compiled()
end, { desc = 'Show the JSON that this spec compiles to' })

local group = vim.api.nvim_create_augroup('zsdl', {})

vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = 'zsdl',
  desc = 'Explain a missing or broken zsdl program',
  callback = function()
    require('zsdl.program').warn_if_unusable()
  end,
})

vim.api.nvim_create_autocmd('Syntax', {
  group = group,
  pattern = 'starlark',
  desc = 'Colour a model as Python, where nothing else colours it',
  callback = function()
    if #vim.api.nvim_get_runtime_file('syntax/starlark.*', false) == 0 then
      vim.schedule_wrap(vim.api.nvim_set_option_value)('syntax', 'python', { buf = vim.api.nvim_get_current_buf() })
    end
  end,
})

-- An autocommand rather than `on_attach`, which a user's own would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  desc = 'Show the lenses of a spec, and expand the snippets that its completions hold',
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'zsdl' then
      require('zsdl.lenses').attach(client, event.buf)
      vim.lsp.completion.enable(true, client.id, event.buf)
    end
  end,
})

if vim.g.zsdl_auto_enable ~= false and vim.g.zsdl_auto_enable ~= 0 then
  vim.lsp.enable('zsdl')
end
