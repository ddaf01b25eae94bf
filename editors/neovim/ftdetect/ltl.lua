vim.filetype.add({ extension = { ltl = 'ltl' } })
