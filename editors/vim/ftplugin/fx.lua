-- Neovim: starts one language server for all scenes. Set g:fx_lsp to another command, such as
-- {'fxc', '--lsp', '-I', 'lib'}, or to false.
local command = vim.g.fx_lsp
if command == nil then
  command = { 'fxc', '--lsp' }
end
if not command or command == 0 or vim.fn.executable(command[1]) == 0 then
  return
end

local config = { name = 'fxc', cmd = command }
if vim.lsp.start then
  vim.lsp.start(config)
else -- before Neovim 0.8
  vim.g.fx_lsp_client = vim.g.fx_lsp_client or vim.lsp.start_client(config)
  vim.lsp.buf_attach_client(0, vim.g.fx_lsp_client)
  vim.bo.omnifunc = 'v:lua.vim.lsp.omnifunc'
end
