---A second Neovim with the plugin, which a test types into. It works in the copy of examples/shop that is the script's argument.
local M = {}

local channel = vim.fn.jobstart({
  vim.v.progpath,
  '--clean',
  '--embed',
  '--headless',
  '-n',
  '--cmd',
  ('lua vim.opt.runtimepath:prepend(%q)'):format(vim.fn.getcwd()),
}, { rpc = true, cwd = arg[1] })

---Runs Lua in the editor.
---@param code string
---@return any
function M.lua(code, ...)
  return vim.rpcrequest(channel, 'nvim_exec_lua', code, { ... })
end

---@param keys string
function M.type(keys)
  vim.rpcrequest(channel, 'nvim_input', keys)
end

---Waits until a Lua expression is true in the editor, and returns its value.
---@param expression string may use the functions that this file defines there
---@return any
function M.await(expression)
  local value
  local came = vim.wait(30000, function()
    value = M.lua(('return (%s) or false'):format(expression))
    return value
  end, 10)
  if not came then
    error(('never true: %s\n%s'):format(expression, M.lua('return report()')), 2)
  end
  return value
end

---Opens a file and waits for the server to attach.
---@param path string
function M.edit(path)
  M.type((':edit %s<CR>'):format(path))
  M.await(('file() == %q and require("dbtls").status() ~= ""'):format(path))
end

---Ends the test, which fails if the editor showed a Lua error.
function M.finish()
  local messages = M.lua("return vim.fn.execute('messages')")
  assert(not messages:find('stack traceback'), messages)
  vim.fn.jobstop(channel)
end

M.lua([[
  vim.o.columns, vim.o.lines, vim.o.cmdheight, vim.o.more = 200, 60, 10, false
  vim.o.completeopt = 'menuone,noinsert'
  vim.lsp.enable('dbtls')

  local notices = {}
  vim.notify = function(message) notices[#notices + 1] = message end
  function _G.told(part) return table.concat(notices, '\n'):find(part, 1, true) end

  -- A picker as a plugin would give it. Neovim's own blocks the editor until a key is pressed.
  vim.ui.select = function(items, options, choose)
    local labels = vim.tbl_map(options.format_item, items)
    _G.picker = function(part)
      for i, label in ipairs(labels) do
        if label:find(part, 1, true) then
          _G.picker = nil
          choose(items[i], i)
          return true
        end
      end
    end
  end

  function _G.file() return vim.fn.expand('%:.') end
  function _G.text(buf) return table.concat(vim.api.nvim_buf_get_lines(buf or 0, 0, -1, false), '\n') end
  function _G.holds(part, buf) return text(buf):find(part, 1, true) end
  function _G.codes()
    return table.concat(vim.tbl_map(function(d) return d.code end, vim.diagnostic.get(0)), ' ')
  end
  function _G.menu(part)
    return vim.fn.pumvisible() == 1 and vim.iter(vim.fn.complete_info().items):any(function(item)
      return (item.word .. ' ' .. item.abbr):find(part, 1, true)
    end)
  end
  function _G.float(part)
    return vim.iter(vim.api.nvim_list_wins()):any(function(win)
      return vim.api.nvim_win_get_config(win).relative ~= '' and holds(part, vim.api.nvim_win_get_buf(win))
    end)
  end

  local pane = require('dbtls.pane')
  function _G.preview() return pane.is_open() and text(pane.buf) or '' end
  function _G.shows(part) return preview():find(part, 1, true) end
  function _G.heading()
    local win = pane.windows()[1]
    return win and vim.api.nvim_eval_statusline(vim.wo[win].winbar, { winid = win, maxwidth = 500 }).str or ''
  end
  function _G.marked(group)
    local parts = {}
    for _, mark in ipairs(pane.is_open() and vim.api.nvim_buf_get_extmarks(pane.buf, -1, 0, -1, { details = true }) or {}) do
      local details = mark[4]
      if details.hl_group == group then
        parts[#parts + 1] = table.concat(vim.api.nvim_buf_get_text(pane.buf, mark[2], mark[3], details.end_row, details.end_col, {}), '\n')
      end
      for _, line in ipairs(details.virt_lines or {}) do
        parts[#parts + 1] = line[1][2] == group and line[1][1] or nil
      end
    end
    return table.concat(parts, '|')
  end

  function _G.report()
    return vim.inspect({
      file = file(), text = text(), codes = codes(), heading = heading(), preview = preview(),
      printed = marked('DbtlsPrinted'), notices = notices, messages = vim.fn.execute('messages'),
    })
  end
]])

return M
