--- Keeps code lenses current, on Neovim 0.11 and on 0.12, which has another API.
local M = {}

local codelens = vim.lsp.codelens
local follows_edits = codelens.enable ~= nil

---@param client vim.lsp.Client
---@param bufnr integer
local function refresh(client, bufnr)
  if not follows_edits then
    -- codelens.refresh() would drop this request while an older one is under way.
    local params = { textDocument = vim.lsp.util.make_text_document_params(bufnr) }
    client:request('textDocument/codeLens', params, codelens.on_codelens, bufnr)
  elseif codelens.is_enabled({ bufnr = bufnr }) then
    -- 0.12's own handler ignores the server once the buffer has been edited.
    codelens.enable(false, { bufnr = bufnr })
    codelens.enable(true, { bufnr = bufnr })
  end
end

--- Shows a buffer's lenses from now on.
---@param client vim.lsp.Client
---@param bufnr integer
function M.attach(client, bufnr)
  if follows_edits then
    codelens.enable(true, { bufnr = bufnr })
    return
  end
  refresh(client, bufnr)
  vim.api.nvim_create_autocmd({ 'TextChanged', 'InsertLeave' }, {
    group = vim.api.nvim_create_augroup('zsdl.lenses.' .. bufnr, {}),
    buffer = bufnr,
    callback = function()
      if vim.lsp.buf_is_attached(bufnr, client.id) then
        refresh(client, bufnr)
      end
    end,
  })
end

--- Asks again for the lenses of each of the client's buffers.
---@param client vim.lsp.Client
function M.refresh_all(client)
  for bufnr in pairs(client.attached_buffers) do
    refresh(client, bufnr)
  end
end

return M
