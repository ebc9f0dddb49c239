if vim.g.loaded_dbtls then
  return
end
vim.g.loaded_dbtls = true

vim.api.nvim_create_user_command('Dbtls', function(call)
  require('dbtls').run(call.args)
end, {
  nargs = '*',
  desc = 'Compiled SQL, targets and the warehouse; see :help :Dbtls',
  complete = function(lead, line, cursor)
    return require('dbtls').complete(lead, line:sub(1, cursor))
  end,
})

local mapped = 'preview jump switch form incremental target subject vars reset '
  .. 'copy where refresh rows lineage status doctor restart'
for name in vim.gsplit(mapped, ' ') do
  vim.keymap.set('n', ('<Plug>(dbtls-%s)'):format(name), ('<Cmd>Dbtls %s<CR>'):format(name))
end

for group, link in pairs({
  DbtlsPrinted = 'LspReferenceText',
  DbtlsInexact = 'DiagnosticUnderlineWarn',
  DbtlsReason = 'DiagnosticVirtualTextWarn',
  DbtlsNote = 'Comment',
  DbtlsStale = 'DiagnosticError',
}) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

local group = vim.api.nvim_create_augroup('dbtls', {})
vim.api.nvim_create_autocmd({ 'BufEnter', 'LspAttach' }, {
  group = group,
  callback = function()
    if #vim.lsp.get_clients({ name = 'dbtls', bufnr = 0 }) > 0 then
      require('dbtls.status').refresh()
    end
  end,
})

-- Neovim does not watch files on Linux, so the server is told when another program may have changed some.
vim.api.nvim_create_autocmd({ 'FocusGained', 'ShellCmdPost', 'TermLeave' }, {
  group = group,
  callback = function()
    for _, client in ipairs(vim.lsp.get_clients({ name = 'dbtls' })) do
      require('dbtls.server').rescan(client)
    end
  end,
})
