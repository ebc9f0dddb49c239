---The plugin's public functions.
local M = {}

---The project and target of the current buffer, escaped for 'statusline'. Empty where dbtls is not attached.
---@return string
function M.status()
  local status = require('dbtls.status').of(vim.api.nvim_get_current_buf())
  return status and require('dbtls.text').for_statusline(status.text) or ''
end

---Runs a subcommand of :Dbtls.
---@param line string its name, then its argument
function M.run(line)
  local name, argument = line:match('^%s*(%S*)%s*(.-)%s*$')
  local command = require('dbtls.commands')[name == '' and 'preview' or name]
  if not command then
    local names = table.concat(M.complete('', 'Dbtls '), ', ')
    return require('dbtls.server').fail(('there is no subcommand %q. Use one of %s.'):format(name, names))
  end
  command.run(require('dbtls.preview').template(), argument)
end

---Completes the command line of :Dbtls.
---@param lead string the word at the cursor
---@param line string the command line up to the cursor
---@return string[]
function M.complete(lead, line)
  local commands = require('dbtls.commands')
  local name = line:match('Dbt%a*%s+(%S+)%s')
  local words = {}
  if not name then
    words = vim.tbl_keys(commands)
    table.sort(words)
  elseif commands[name] and commands[name].complete then
    words = commands[name].complete(require('dbtls.preview').template())
  end
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words)
end

return M
