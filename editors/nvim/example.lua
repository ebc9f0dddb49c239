-- Builds dbtls and opens examples/shop with the preview showing: nvim --clean -u editors/nvim/example.lua
local plugin = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2)))
local repository = vim.fs.dirname(vim.fs.dirname(plugin))
local program = vim.fn.tempname() .. (vim.fn.has('win32') == 1 and '.exe' or '')

io.stderr:write('Building dbtls…\r\n')
local build = vim.system({ 'go', 'build', '-o', program, './cmd/dbtls' }, { cwd = repository, text = true }):wait()
assert(build.code == 0, build.stderr)

vim.opt.runtimepath:prepend(plugin)
vim.lsp.config('dbtls', { cmd = { program, 'serve' } })
vim.lsp.enable('dbtls')

vim.o.number, vim.o.signcolumn, vim.o.laststatus, vim.o.swapfile = true, 'yes', 3, false
vim.o.completeopt = 'menuone,noselect,popup'
vim.o.statusline = " %t %m%=%{%v:lua.require'dbtls'.status()%}  %l:%c "
vim.o.winborder = 'rounded'
vim.diagnostic.config({
  update_in_insert = true,
  virtual_lines = {
    -- Neovim cuts a long message off at the edge of the window.
    format = function(finding)
      return table.concat(require('dbtls.text').wrap(finding.message, math.floor(vim.o.columns / 2) - 16), '\n')
    end,
  },
})

vim.api.nvim_create_autocmd('LspAttach', {
  callback = function(event)
    vim.lsp.completion.enable(true, event.data.client_id, event.buf, { autotrigger = true })
  end,
})
vim.api.nvim_create_autocmd('VimEnter', {
  nested = true,
  callback = function()
    vim.cmd.edit(vim.fn.fnameescape(repository .. '/examples/shop/models/sales/sales_all_years.sql'))
    require('dbtls.preview').open(vim.api.nvim_get_current_buf())
  end,
})
