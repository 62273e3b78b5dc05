local M = {}

local KEEP = -1

--- Whether the next line belongs inside this one: it ends with a key's colon,
--- an open bracket or the head of a block scalar.
---@param line string
---@return boolean
local function opens_block(line)
  local code = line:gsub('^%s*#.*', ''):gsub('%s+#.*', ''):gsub('%s+$', '')
  return code:find('[:%[{]$') ~= nil or code:find(':%s+[|>][-+%d]*$') ~= nil
end

--- The 'indentexpr'. Indentation is meaning, so a line that has text keeps its own,
--- but for a block's heading as its colon is typed.
---@param lnum integer
---@return integer
function M.at(lnum)
  local line = vim.fn.getline(lnum)
  if vim.fn.mode() == 'i' and (line:find('^%s*invariant [%w_.-]+:$') or line:find('^%s*table [%w_.-]+:$')) then
    return 0
  end
  if line:find('%S') then
    return KEEP
  end
  local previous = vim.fn.getline(lnum - 1)
  if not previous:find('%S') then
    -- After a gap, a line is like the next one. At the end it starts a new block.
    return #vim.fn.getline(vim.fn.nextnonblank(lnum)):match('^%s*')
  end
  -- In `- key: value`, the mapping starts after the dash.
  local margin = (previous .. ' '):match('^(%s*%-%s+)[%w_]+:%s') or previous:match('^%s*')
  return #margin + (opens_block(previous) and vim.fn.shiftwidth() or 0)
end

return M
