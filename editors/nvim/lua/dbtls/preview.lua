---Decides what the preview shows: it follows the active template, its text and its cursor.
local pane = require('dbtls.pane')
local server = require('dbtls.server')

local api = vim.api
local M = {}

---@class dbtls.Document
---@field options dbtls.PreviewOptions what the user chose for this buffer alone
---@field good? dbtls.Compiled the newest answer without errors
---@field broken? boolean whether a newer answer had errors

---@type table<integer, dbtls.Document>
local documents = {}

---The template whose SQL is on screen, and the buffer that was entered last, which may have no SQL.
---@type integer?, integer?
local shown, entered

---@type 'compiled'|'run'
local form = 'compiled'

local cancel_compile, cancel_sync = function() end, function() end

---@param buf integer
---@return dbtls.Document
local function document(buf)
  documents[buf] = documents[buf] or { options = {} }
  return documents[buf]
end

---The buffer that a command is about: the current one, or from the preview its template.
---@return integer
function M.template()
  local buf = api.nvim_get_current_buf()
  return buf == pane.buf and shown or buf
end

---The parameters that ask for a buffer's SQL as the user has set it up.
---@param buf integer
---@return dbtls.PreviewParams
function M.params(buf)
  return {
    textDocument = vim.lsp.util.make_text_document_params(buf),
    options = vim.tbl_extend('keep', document(buf).options, { form = form }),
    position = server.cursor(buf),
  }
end

---Asks about the text on screen, and drops an answer that is about another.
---@param method string
---@param params table
---@param on_result fun(result: any, client: vim.lsp.Client)
---@return fun()? cancel nil when the text on screen is out of date
local function ask_about_screen(method, params, on_result)
  local buf = shown
  local state = buf and server.client(buf) and document(buf)
  if not (buf and state and state.good) or state.broken then
    return nil
  end
  params = vim.tbl_extend('force', M.params(buf), params)
  params.options.subject = state.good.subject
  return server.request(buf, method, params, function(result, client)
    if pane.is_open() and shown == buf and result and result.id == state.good.id then
      on_result(result, client)
    end
  end)
end

local function sync_cursor()
  local buf = api.nvim_get_current_buf()
  if not server.client(buf) then
    return
  end
  cancel_sync()
  local params = { position = server.cursor(buf), source = vim.lsp.util.make_text_document_params(buf) }
  cancel_sync = ask_about_screen('dbtls/toCompiled', params, function(result, client)
    pane.show_printed(result.ranges, client.offset_encoding)
  end) or cancel_sync
end

---Asks for the SQL again, if the preview is open.
function M.refresh()
  local buf = entered
  if not (pane.is_open() and buf and server.client(buf)) then
    return
  end
  cancel_compile()
  local params, state = M.params(buf), document(buf)
  if not params.position and state.good then
    params.options.subject = params.options.subject or state.good.subject
  end
  ---@param result dbtls.Compiled?
  cancel_compile = server.request(buf, 'dbtls/compile', params, function(result, client)
    if not pane.is_open() then
      return
    elseif not result then
      entered = shown ~= buf and shown or nil
      return M.refresh()
    end
    shown, state.broken = buf, #result.errors > 0
    if not state.broken then
      state.good = result
    end
    pane.draw(result, state.good, client.offset_encoding)
    sync_cursor()
  end)
end

---In a file of several macros or snapshots, the cursor decides which is shown.
local function follow_cursor()
  local state = documents[api.nvim_get_current_buf()]
  local has_subjects = state
    and state.good
    and vim.iter(state.good.switches):any(function(switch)
      return switch.option == 'subject'
    end)
  if has_subjects and not state.options.subject then
    M.refresh()
  else
    sync_cursor()
  end
end

local function watch()
  local group = api.nvim_create_augroup('dbtls.preview', {})
  ---@param events string[]
  ---@param callback fun(buf: integer)
  local function on(events, callback)
    api.nvim_create_autocmd(events, {
      group = group,
      callback = function(event)
        callback(event.buf)
      end,
    })
  end
  on({ 'BufEnter', 'LspAttach' }, function(buf)
    if buf == api.nvim_get_current_buf() and server.client(buf) then
      entered = buf
      M.refresh()
    end
  end)
  on({ 'CursorMoved', 'CursorMovedI' }, follow_cursor)
  on({ 'WinResized' }, M.refresh)
  on({ 'BufWipeout' }, function(buf)
    documents[buf] = nil
    if buf == pane.buf then
      shown, entered = nil, nil
      api.nvim_del_augroup_by_id(group)
    end
  end)
end

---Opens the preview of a buffer.
---@param buf integer
---@param options? dbtls.PreviewOptions replace those that the buffer had
function M.open(buf, options)
  pane.open()
  watch()
  entered = buf
  document(buf).options = options or document(buf).options
  M.refresh()
end

---Sets one option. The form and the subject concern the preview alone; the others are
---settings of the server, so that diagnostics and hover follow them too.
---@param buf integer
---@param option string
---@param value string|boolean
function M.choose(buf, option, value)
  local client = server.expect(buf)
  if not client then
    return
  end
  document(buf).options[option] = option == 'subject' and value or nil
  if option == 'form' then
    form = value --[[@as 'compiled'|'run']]
  elseif option ~= 'subject' then
    server.configure(client, option, value)
  end
  M.refresh()
end

---Goes from the preview to the template text that printed the SQL at the cursor.
function M.jump()
  if api.nvim_get_current_buf() ~= pane.buf then
    return server.fail('jump works in the preview. Open it with :Dbtls preview.')
  end
  local position = server.cursor(pane.buf, shown and server.client(shown))
  local asked = ask_about_screen('dbtls/toTemplate', { position = position }, function(result, client)
    server.go_to_origin(result.origins, client)
  end)
  if not asked then
    server.fail('the preview is out of date. Mend the template first.')
  end
end

return M
