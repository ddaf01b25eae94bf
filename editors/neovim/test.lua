-- Drives headless Neovim through the set-up in this folder. See tests/outside/neovim.sh.
vim.lsp.enable('ltlc')

local function wait_for(what, condition)
  assert(vim.wait(30000, condition, 20), 'timed out waiting for ' .. what)
end

local function lines(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

vim.fn.writefile({ 'atom dock, hall;' }, 'places.ltl')
vim.fn.writefile({ 'import "places.ltl";', 'spec "😀" = G F hall & F dock;' }, 'task.ltl')
vim.cmd.edit('task.ltl')
wait_for('the server', function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)

local function append(text)
  local semicolon = #vim.fn.getline(2) - 1
  vim.api.nvim_buf_set_text(0, 1, semicolon, 1, semicolon, { text })
end
append(' & G !dock')
wait_for('a diagnostic', function()
  return #vim.diagnostic.get(0) > 0
end)
local diagnostic = vim.diagnostic.get(0)[1]
assert(diagnostic.code == 'unsatisfiable', vim.inspect(diagnostic))
assert(diagnostic.col == #'spec "😀" = ', vim.inspect(diagnostic))

vim.fn.search('G F hall')
vim.lsp.buf.hover()
wait_for('the hover', function()
  return vim.b.lsp_floating_preview ~= nil
end)
local hover = lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
assert(hover:find('again and again, `hall` holds', 1, true), hover)

vim.fn.search('dock')
vim.lsp.buf.rename('charger')
wait_for('the rename', function()
  return not lines(0):find('dock')
end)
assert(vim.fn.getline(2) == 'spec "😀" = G F hall & F charger & G !charger;', lines(0))
assert(lines(vim.fn.bufnr('places.ltl')) == 'atom charger, hall;')
print('Neovim got diagnostics, hover and rename\n')
