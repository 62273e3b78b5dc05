local M = {}

local KEEP = -1

--- Whether the next line belongs inside this one: it ends with a key's colon,
--- an open bracket or the head of a block scalar.
---@param line string
---@return boolean
local function opens_block(line)
  local code = line:gsub('^%s*#.*', ''):gsub('%s+#.*', ''):gsub('%s+$', '')
  return code:find('[:%[{(]$') ~= nil or code:find(':%s+[|>][-+%d]*$') ~= nil
end

local STEPS_KEYS = { steps = true, before = true, after = true }
local JUMPS = { ['return'] = true, raise = true, pass = true, ['break'] = true, continue = true }
local BRANCHES = { ['if'] = true, elif = true, ['for'] = true }

--- Iterates over the lines that hold this one, from the innermost out.
---@param lnum integer
---@return fun(): integer?, string?
local function holders(lnum)
  local margin = vim.fn.indent(lnum)
  return function()
    while lnum > 1 and margin > 0 do
      lnum = lnum - 1
      local line = vim.fn.getline(lnum)
      if line:find('^%s*[^%s#]') and vim.fn.indent(lnum) < margin then
        margin = vim.fn.indent(lnum)
        return margin, line
      end
    end
  end
end

--- Returns the margin and the text of the statement whose block holds a line of steps, if there is one.
---@param lnum integer
---@return integer?, string?
local function block_head(lnum)
  local head_margin, head
  for margin, line in holders(lnum) do
    if STEPS_KEYS[line:match('^%s*(%a+):%s+|')] then
      return head_margin, head
    end
    head_margin, head = head_margin or margin, head or line
  end
end

--- The margin of an `else` or `elif` whose colon is typed. It moves out if it is still inside the block that it ends.
---@param lnum integer
---@return integer
local function branch_margin(lnum)
  local margin, head = block_head(lnum)
  local is_inside = vim.fn.indent(lnum) == vim.fn.indent(vim.fn.prevnonblank(lnum - 1))
  return head and is_inside and BRANCHES[head:match('%a+')] and margin or KEEP
end

--- The 'indentexpr'. Indentation is meaning, so a line that has text keeps its own,
--- but for a block's heading, an `else` or an `elif` as its colon is typed.
---@param lnum integer
---@return integer
function M.at(lnum)
  local line = vim.fn.getline(lnum)
  if vim.fn.mode() == 'i' and (line:find('^%s*invariant [%w_.-]+:$') or line:find('^%s*table [%w_.-]+:$')) then
    return 0
  end
  if vim.fn.mode() == 'i' and (line:find('^%s*else:$') or line:find('^%s*elif [^:]*:$')) then
    return branch_margin(lnum)
  end
  if line:find('%S') then
    return KEEP
  end
  local previous = vim.fn.getline(lnum - 1)
  if not previous:find('%S') then
    -- After a gap, a line is like the next one. At the end it starts a new block.
    return #vim.fn.getline(vim.fn.nextnonblank(lnum)):match('^%s*')
  end
  local is_jump = JUMPS[(previous .. ' '):match('^%s*(%a+) ')] and not opens_block(previous)
  local outer = is_jump and block_head(lnum - 1)
  if outer then
    return outer
  end
  -- In `- key: value`, the mapping starts after the dash.
  local margin = (previous .. ' '):match('^(%s*%-%s+)[%w_]+:%s') or previous:match('^%s*')
  return #margin + (opens_block(previous) and vim.fn.shiftwidth() or 0)
end

return M
