---Talks to the dbtls that is attached to a buffer.
local M = {}

---@param buf integer
---@return vim.lsp.Client?
function M.client(buf)
  return vim.api.nvim_buf_is_valid(buf) and vim.lsp.get_clients({ name = 'dbtls', bufnr = buf })[1] or nil
end

---Like client(), but tells the user when there is none.
---@param buf integer
---@return vim.lsp.Client?
function M.expect(buf)
  local client = M.client(buf)
  if not client then
    M.fail('not attached to this buffer. Open a SQL file, or run :checkhealth dbtls.')
  end
  return client
end

---@param message string
function M.fail(message)
  vim.notify('dbtls: ' .. message, vim.log.levels.ERROR)
end

---@param message string
function M.tell(message)
  vim.notify('dbtls: ' .. message)
end

---Sends a request about a buffer, and shows the user its error.
---@param buf integer
---@param method string
---@param params table gains the buffer as its textDocument
---@param on_result fun(result: any, client: vim.lsp.Client)
---@return fun() cancel after which on_result is not called
function M.request(buf, method, params, on_result)
  local client = M.expect(buf)
  if not client then
    return function() end
  end
  params = vim.tbl_extend('keep', params, { textDocument = vim.lsp.util.make_text_document_params(buf) })
  local wanted = true
  ---@diagnostic disable-next-line: param-type-mismatch
  local _, id = client:request(method, params, function(err, result)
    if not wanted then
      return
    end
    wanted = false
    if err then
      return M.fail(err.message)
    end
    on_result(result ~= vim.NIL and result or nil, client)
  end, buf)
  return function()
    if wanted and id and client.requests[id] then
      client:cancel_request(id)
    end
    wanted = false
  end
end

---The cursor, if the current window shows the buffer.
---@param buf integer
---@param client? vim.lsp.Client whose encoding to count in; by default the buffer's
---@return lsp.Position?
function M.cursor(buf, client)
  client = client or M.client(buf)
  if client and vim.api.nvim_get_current_buf() == buf then
    return vim.lsp.util.make_position_params(0, client.offset_encoding).position
  end
end

---Changes one setting until Neovim ends.
---@param client vim.lsp.Client
---@param key string
---@param value string|boolean
function M.configure(client, key, value)
  client.settings = vim.tbl_deep_extend('force', client.settings, { dbtls = { [key] = value } })
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
end

---Has the server look for changes on disk.
---@param client vim.lsp.Client
function M.rescan(client)
  local changes = vim.tbl_map(function(folder)
    return { uri = folder.uri, type = vim.lsp.protocol.FileChangeType.Changed }
  end, client.workspace_folders or {})
  client:notify('workspace/didChangeWatchedFiles', { changes = changes })
end

---Starts each dbtls again with its buffers and settings, or starts one for a buffer whose server has ended.
---@param buf integer
function M.restart(buf)
  local clients = vim.lsp.get_clients({ name = 'dbtls' })
  for _, client in ipairs(clients) do
    local buffers = vim.tbl_keys(client.attached_buffers)
    local config = vim.tbl_extend('force', client.config, { settings = client.settings })
    for _, attached in ipairs(buffers) do
      vim.lsp.buf_detach_client(attached, client.id)
    end
    local findings = vim.lsp.diagnostic.get_namespace(client.id)
    client:stop()
    -- What the old server publishes on its way out would otherwise stay for good.
    local ended = vim.wait(1000, function()
      return not vim.lsp.get_client_by_id(client.id)
    end, 10)
    if not ended then
      client:stop(true)
    end
    vim.diagnostic.reset(findings)
    local id = vim.lsp.start(config, {
      attach = false,
      reuse_client = function()
        return false
      end,
    })
    for _, attached in ipairs(id and buffers or {}) do
      vim.lsp.buf_attach_client(attached, id --[[@as integer]])
    end
  end
  if #clients == 0 then
    vim.lsp.enable('dbtls')
    vim.api.nvim_exec_autocmds('FileType', { buffer = buf })
  end
end

---Moves the cursor to a location, in a window that shows a file.
---@param location lsp.Location
---@param client vim.lsp.Client
function M.go_to(location, client)
  if vim.bo.buftype ~= '' then
    vim.cmd.wincmd('p')
  end
  if vim.bo.buftype ~= '' then
    vim.cmd('leftabove vnew')
  end
  vim.lsp.util.show_document(location, client.offset_encoding, { reuse_win = true, focus = true })
end

---Goes to the first origin, and keeps the chain of macro calls in that window's location list.
---@param origins dbtls.Origin[]
---@param client vim.lsp.Client
function M.go_to_origin(origins, client)
  if #origins == 0 then
    return M.tell('no template printed this text.')
  end
  M.go_to(origins[1].location, client)
  local items = vim.tbl_map(function(origin)
    local item = vim.lsp.util.locations_to_items({ origin.location }, client.offset_encoding)[1]
    return vim.tbl_extend('force', item, { text = origin.label })
  end, origins)
  vim.fn.setloclist(0, {}, ' ', { title = 'dbtls origins', items = items })
  M.tell(origins[1].label)
end

return M
