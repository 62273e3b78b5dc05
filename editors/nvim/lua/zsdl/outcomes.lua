--- Shows how invariants ended: as signs, as virtual text and in the quickfix list.
local M = {}

---@class zsdl.Result
---@field id string
---@field status 'pass'|'fail'|'skip'|'error'
---@field message string
---@field warnings? string[]
---@field location lsp.Location
---@field failureLocation? lsp.Location
---@field stack? { name: string, location: lsp.Location }[]
---@field output? string

local namespace = vim.api.nvim_create_namespace('zsdl.outcomes')

local looks = {
  pass = { sign = '✓', group = 'ZsdlPass', link = 'DiagnosticOk' },
  weak = { sign = '⚠', group = 'ZsdlWeak', link = 'DiagnosticWarn' },
  fail = { sign = '✗', group = 'ZsdlFail', link = 'DiagnosticError' },
  error = { sign = '!', group = 'ZsdlFail', link = 'DiagnosticError' },
  skip = { sign = '○', group = 'ZsdlSkip', link = 'DiagnosticHint' },
}
for _, look in pairs(looks) do
  vim.api.nvim_set_hl(0, look.group, { link = look.link, default = true })
end

-- A failure is also a diagnostic, whose sign has a priority of up to 14.
local SIGN_PRIORITY = 20
-- Puts a message after the lens that shares its line on Neovim 0.11.
local MESSAGE_PRIORITY = 5000

---@type table<string, { results: zsdl.Result[], encoding: string }> by the spec's URI
local specs = {}

---@type integer? the quickfix list that holds the failures
local quickfix_id

--- The line of the expected value, unless that is one which a whole table shares.
---@param result zsdl.Result
---@return integer
local function message_line(result)
  local own, failure = result.location, result.failureLocation or result.location
  local line = failure.range.start.line
  local is_own = failure.uri == own.uri and own.range.start.line <= line and line <= own.range['end'].line
  return is_own and line or own.range.start.line
end

---@param bufnr integer
---@param result zsdl.Result
local function mark(bufnr, result)
  local weakness = result.status == 'pass' and result.warnings and table.concat(result.warnings, '; ')
  local look = weakness and looks.weak or looks[result.status]
  vim.api.nvim_buf_set_extmark(bufnr, namespace, result.location.range.start.line, 0, {
    sign_text = look.sign,
    sign_hl_group = look.group,
    priority = SIGN_PRIORITY,
    strict = false,
  })
  if look ~= looks.pass then
    vim.api.nvim_buf_set_extmark(bufnr, namespace, message_line(result), 0, {
      virt_text = { { ' ← ' .. (weakness or result.message), look.group } },
      hl_mode = 'combine',
      priority = MESSAGE_PRIORITY,
      strict = false,
    })
  end
end

---@param uri string
---@return string
local function path_of(uri)
  return vim.fs.normalize(vim.uri_to_fname(uri))
end

--- Draws the results that lie in a buffer, which may be a spec or its rows_from file.
---@param bufnr integer
local function draw(bufnr)
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  local path = path_of(vim.uri_from_bufnr(bufnr))
  local is_here = vim.defaulttable(function(uri)
    return path_of(uri) == path
  end)
  for _, spec in pairs(specs) do
    for _, result in ipairs(spec.results) do
      if is_here[result.location.uri] then
        mark(bufnr, result)
      end
    end
  end
end

vim.api.nvim_create_autocmd('BufReadPost', {
  group = vim.api.nvim_create_augroup('zsdl.outcomes', {}),
  desc = 'Show results in a rows_from file that is opened after the run',
  callback = function(event)
    draw(event.buf)
  end,
})

---@return vim.quickfix.entry[]
local function failures()
  local items = {}
  local function add(location, encoding, type, text)
    local item = vim.lsp.util.locations_to_items({ location }, encoding)[1]
    table.insert(items, vim.tbl_extend('force', item, { type = type, text = text }))
  end
  for _, spec in vim.spairs(specs) do
    for _, result in ipairs(spec.results) do
      if result.status == 'fail' or result.status == 'error' then
        add(result.failureLocation or result.location, spec.encoding, 'E', result.id .. ': ' .. result.message)
        -- The last frame is the failure's own place.
        for _, frame in ipairs(vim.list_slice(result.stack or {}, 1, #(result.stack or {}) - 1)) do
          add(frame.location, spec.encoding, 'N', '  in ' .. frame.name)
        end
      end
    end
  end
  return items
end

--- Makes the failures the current quickfix list. Other lists stay in the history.
function M.list_failures()
  if vim.fn.getqflist({ id = 0 }).id ~= quickfix_id then
    vim.fn.setqflist({}, ' ', { title = 'zsdl failures', items = failures(), nr = '$' })
    quickfix_id = vim.fn.getqflist({ id = 0 }).id
  end
end

--- The result of the invariant or row that the cursor is in.
---@return zsdl.Result?
function M.at_cursor()
  local path, line = path_of(vim.uri_from_bufnr(0)), vim.fn.line('.') - 1
  for _, spec in pairs(specs) do
    for _, result in ipairs(spec.results) do
      local range = result.location.range
      if range.start.line <= line and line <= range['end'].line and path_of(result.location.uri) == path then
        return result
      end
    end
  end
end

--- Replaces all that is known of one spec's results.
---@param uri string
---@param results zsdl.Result[]
---@param client vim.lsp.Client
function M.replace(uri, results, client)
  local touched = {}
  for _, list in ipairs({ results, vim.tbl_get(specs, uri, 'results') }) do
    for _, result in ipairs(list) do
      touched[result.location.uri] = true
    end
  end
  specs[uri] = { results = results, encoding = client.offset_encoding }

  for file in pairs(touched) do
    local bufnr = vim.uri_to_bufnr(file)
    if vim.api.nvim_buf_is_loaded(bufnr) then
      draw(bufnr)
    end
  end
  if quickfix_id then
    vim.fn.setqflist({}, 'r', { id = quickfix_id, items = failures() })
  end
end

return M
