-- For Neovim 0.11 and later. Put this folder on 'runtimepath', and call vim.lsp.enable('ltlc').
return {
  cmd = { 'ltlc', 'lsp' },
  filetypes = { 'ltl' },
  root_markers = { '.git' },
}
