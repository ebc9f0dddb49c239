---Draws the preview: a read-only buffer in a window beside the template.
local text = require('dbtls.text')

local api = vim.api
local M = {}

local inexact_marks = api.nvim_create_namespace('dbtls.inexact')
local printed_marks = api.nvim_create_namespace('dbtls.printed')

---The preview's buffer, which lives for as long as a window shows it.
---@type integer?
M.buf = nil

---@return boolean
function M.is_open()
  return M.buf ~= nil and api.nvim_buf_is_valid(M.buf)
end

---@return integer[]
function M.windows()
  return M.is_open() and vim.fn.win_findbuf(M.buf) or {}
end

function M.open()
  if not M.is_open() then
    M.buf = api.nvim_create_buf(false, true)
    api.nvim_buf_set_name(M.buf, 'dbtls://preview')
    local options = vim.bo[M.buf]
    options.bufhidden, options.modifiable, options.undolevels, options.filetype = 'wipe', false, -1, 'sql'
    vim.keymap.set('n', '<CR>', '<Plug>(dbtls-jump)', { buffer = M.buf, desc = 'Go to the template' })
    vim.keymap.set('n', 's', '<Plug>(dbtls-switch)', { buffer = M.buf, desc = 'Switch what is shown' })
    vim.keymap.set('n', 'q', M.close, { buffer = M.buf, desc = 'Close the preview' })
  end
  if vim.fn.bufwinid(M.buf) == -1 then
    local options = vim.wo[api.nvim_open_win(M.buf, false, { split = 'right' })][0]
    options.number, options.relativenumber, options.signcolumn = true, false, 'no'
    options.spell, options.winfixbuf = false, true
  end
end

function M.close()
  if M.is_open() then
    api.nvim_buf_delete(M.buf, { force = true })
  end
end

---Replaces only the lines that differ, so that the window neither scrolls nor flickers.
---@param new string[]
local function set_lines(new)
  local old = api.nvim_buf_get_lines(M.buf, 0, -1, false)
  local same, old_end, new_end = 0, #old, #new
  while same < math.min(old_end, new_end) and old[same + 1] == new[same + 1] do
    same = same + 1
  end
  while same < math.min(old_end, new_end) and old[old_end] == new[new_end] do
    old_end, new_end = old_end - 1, new_end - 1
  end
  if same < math.max(old_end, new_end) then
    vim.bo[M.buf].modifiable = true
    api.nvim_buf_set_lines(M.buf, same, old_end, false, vim.list_slice(new, same + 1, new_end))
    vim.bo[M.buf].modifiable = false
  end
end

---@param namespace integer
---@param range lsp.Range
---@param encoding 'utf-8'|'utf-16'|'utf-32'
---@param group string
local function highlight(namespace, range, encoding, group)
  ---@param position lsp.Position
  local function column(position)
    local line = api.nvim_buf_get_lines(M.buf, position.line, position.line + 1, false)[1] or ''
    return vim.str_byteindex(line, encoding, position.character, false)
  end
  api.nvim_buf_set_extmark(M.buf, namespace, range.start.line, column(range.start), {
    end_row = range['end'].line,
    end_col = column(range['end']),
    hl_group = group,
    strict = false,
  })
end

---Puts sentences under a line, wrapped to the window.
---@param row integer
---@param sentences string[]
---@param group string
local function annotate(row, sentences, group)
  local info = vim.fn.getwininfo(M.windows()[1])[1]
  local lines = {}
  for _, sentence in ipairs(sentences) do
    for i, line in ipairs(text.wrap(sentence, info.width - info.textoff - 2)) do
      lines[#lines + 1] = { { (i == 1 and '■ ' or '  ') .. line, group } }
    end
  end
  api.nvim_buf_set_extmark(M.buf, inexact_marks, row, 0, { virt_lines = lines, strict = false })
end

---@param result dbtls.Compiled
---@param has_text boolean
---@return string
local function heading(result, has_text)
  local title = ' ' .. text.for_statusline(result.title) .. ' ·'
  local problem = result.errors[1]
  if problem then
    local state = has_text and 'out of date' or 'does not compile'
    return ('%s %%#DbtlsStale#%s: %%<%s%%*'):format(title, state, text.for_statusline(problem.message))
  end
  local state = result.exact and '' or ' %#DbtlsReason#inexact%* ·'
  return ('%s%s %%#DbtlsNote#%%<%s%%*'):format(title, state, text.for_statusline(result.setting))
end

---@param result dbtls.Compiled the newest answer
---@param good dbtls.Compiled? the newest answer without errors
---@param encoding 'utf-8'|'utf-16'|'utf-32'
function M.draw(result, good, encoding)
  api.nvim_buf_clear_namespace(M.buf, -1, 0, -1)
  set_lines(text.lines(good and good.sql or ''))
  local last = api.nvim_buf_line_count(M.buf) - 1
  local explained = {}
  for _, part in ipairs(good and good.inexact or {}) do
    highlight(inexact_marks, part.range, encoding, 'DbtlsInexact')
    if not explained[part.reason] then
      explained[part.reason] = true
      annotate(part.range.start.line, { part.reason }, 'DbtlsReason')
    end
  end
  annotate(last, good and good.notes or {}, 'DbtlsNote')
  for _, problem in ipairs(result.errors) do
    annotate(last, { problem.message }, 'DbtlsStale')
  end
  for _, win in ipairs(M.windows()) do
    vim.wo[win][0].winbar = heading(result, good ~= nil)
  end
end

---Highlights what the template printed, and scrolls to it unless some of it is on screen.
---@param ranges lsp.Range[]
---@param encoding 'utf-8'|'utf-16'|'utf-32'
function M.show_printed(ranges, encoding)
  api.nvim_buf_clear_namespace(M.buf, printed_marks, 0, -1)
  for _, range in ipairs(ranges) do
    highlight(printed_marks, range, encoding, 'DbtlsPrinted')
  end
  for _, win in ipairs(#ranges > 0 and M.windows() or {}) do
    local top, bottom = vim.fn.line('w0', win), vim.fn.line('w$', win)
    local visible = vim.iter(ranges):any(function(range)
      return range.start.line < bottom and range['end'].line + 1 >= top
    end)
    if not visible then
      api.nvim_win_call(win, function()
        local line = ranges[1].start.line + 1
        vim.fn.winrestview({ lnum = line, col = 0, topline = math.max(line - math.floor(vim.fn.winheight(0) / 3), 1) })
      end)
    end
  end
end

return M
