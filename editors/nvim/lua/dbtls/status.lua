---Keeps each buffer's project and target at hand, since a status line cannot wait for a request.
local server = require('dbtls.server')

local M = {}

---@param buf integer
---@return dbtls.Status?
function M.of(buf)
  return server.client(buf) and vim.b[buf].dbtls_status or nil
end

---Asks again for the buffers on screen.
function M.refresh()
  for _, buf in ipairs(vim.fn.tabpagebuflist()) do
    if server.client(buf) then
      server.request(buf, 'dbtls/status', {}, function(status)
        if vim.api.nvim_buf_is_valid(buf) and not vim.deep_equal(status, vim.b[buf].dbtls_status) then
          vim.b[buf].dbtls_status = status
          vim.cmd.redrawstatus({ bang = true })
        end
      end)
    end
  end
end

return M
