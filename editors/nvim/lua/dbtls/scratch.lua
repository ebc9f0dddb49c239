---Shows read-only text in a window at the bottom, which later text of the same name reuses.
---@param name string
---@param title string
---@param lines string[]
return function(name, title, lines)
  name = 'dbtls://' .. name
  if vim.fn.bufexists(name) == 1 then
    vim.api.nvim_buf_delete(vim.fn.bufadd(name), { force = true })
  end
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buf, name)
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  vim.bo[buf].bufhidden, vim.bo[buf].modifiable = 'wipe', false
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buf, desc = 'Close' })
  local height = math.min(#lines + 1, math.floor(vim.o.lines / 2))
  local options = vim.wo[vim.api.nvim_open_win(buf, true, { split = 'below', win = -1, height = height })][0]
  options.wrap, options.number, options.relativenumber = false, false, false
  options.winbar = require('dbtls.text').for_statusline(title)
end
