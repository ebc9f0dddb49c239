---Shows the rows of a model or CTE as a table.
local server = require('dbtls.server')
local text = require('dbtls.text')

local M = {}

local cancel = function() end

---@param result dbtls.Rows
---@return string[]
function M.table(result)
  local grid, widths = {}, {}
  for r, row in ipairs(vim.list_extend({ result.columns }, result.rows)) do
    grid[r] = {}
    for c = 1, #result.columns do
      local value = row[c]
      grid[r][c] = type(value) == 'string' and text.one_line(value) or 'NULL'
      widths[c] = math.max(widths[c] or 0, vim.fn.strdisplaywidth(grid[r][c]))
    end
  end
  local lines = vim.tbl_map(function(cells)
    for c = 1, #cells - 1 do
      cells[c] = cells[c] .. (' '):rep(widths[c] - vim.fn.strdisplaywidth(cells[c]))
    end
    return table.concat(cells, ' │ ')
  end, grid)
  local rules = vim.tbl_map(function(width)
    return ('─'):rep(width)
  end, widths)
  table.insert(lines, 2, table.concat(rules, '─┼─'))
  return lines
end

---Asks the warehouse. A new question cancels the last.
---@param buf integer
---@param params table
function M.show(buf, params)
  cancel()
  server.tell('asking the warehouse…')
  ---@param result dbtls.Rows
  cancel = server.request(buf, 'dbtls/previewRows', params, function(result)
    local count = (result.truncated and 'the first %d %s' or '%d %s'):format(
      #result.rows,
      #result.rows == 1 and 'row' or 'rows'
    )
    require('dbtls.scratch')('rows', result.title .. ' · ' .. count, M.table(result))
  end)
end

return M
