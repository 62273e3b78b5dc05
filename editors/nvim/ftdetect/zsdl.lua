vim.filetype.add({ extension = { zsdl = 'zsdl' } })
