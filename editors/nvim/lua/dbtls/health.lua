---:checkhealth dbtls
local M = {}

local function check_program()
  local command = vim.lsp.config.dbtls.cmd
  if type(command) ~= 'table' then
    return vim.health.info('The server is started by a function of yours.')
  end
  local program = vim.fn.exepath(command[1])
  if program == '' then
    return vim.health.error(command[1] .. ' is not on PATH.', {
      'Run `go install ./cmd/dbtls` in a clone of dbtls, or set `cmd`: see :help dbtls-settings',
    })
  end
  local run = vim.system({ program, 'version' }, { text = true }):wait(5000)
  if run.code == 0 then
    vim.health.ok(('%s, at %s'):format(vim.trim(run.stdout), program))
  else
    vim.health.error(('`%s version` failed: %s'):format(program, vim.trim(run.stderr or '')))
  end
end

---@param client vim.lsp.Client
local function check_project(client)
  vim.health.start('Server in ' .. (client.root_dir or 'no folder'))
  ---@diagnostic disable-next-line: param-type-mismatch
  local answer, failure = client:request_sync('dbtls/doctor', vim.empty_dict(), 10000)
  if answer and answer.result then
    vim.health.info(vim.trim(answer.result.text))
  else
    vim.health.error('No report: ' .. (answer and answer.err and answer.err.message or failure or 'no answer'), {
      'Run :Dbtls restart, and read ' .. vim.lsp.log.get_filename(),
    })
  end
end

function M.check()
  vim.health.start('dbtls')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('The plugin needs Neovim 0.11 or later.')
  end
  check_program()
  local clients = vim.lsp.get_clients({ name = 'dbtls' })
  if #clients == 0 then
    vim.health.warn('No server is running.', { "Put `vim.lsp.enable('dbtls')` in your init.lua, and open a SQL file." })
  end
  for _, client in ipairs(clients) do
    check_project(client)
  end
end

return M
