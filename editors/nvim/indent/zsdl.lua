if vim.b.did_indent then
  return
end
vim.b.did_indent = 1

vim.bo.indentexpr = "v:lua.require'zsdl.indent'.at(v:lnum)"
vim.bo.indentkeys = 'o,O,<:>'

vim.b.undo_indent = 'setlocal indentexpr< indentkeys<'
