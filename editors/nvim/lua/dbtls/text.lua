---Makes the server's text fit the places where Neovim shows it.
local M = {}

---Splits at the line ends that LSP counts.
---@param text string
---@return string[]
function M.lines(text)
  return vim.split(text:gsub('\r\n?', '\n'), '\n', { plain = true })
end

---@param text string
---@return string
function M.one_line(text)
  return (text:gsub('%c+', ' '))
end

---@param text string
---@return string
function M.for_statusline(text)
  return (M.one_line(text):gsub('%%', '%%%%'))
end

---Breaks text at spaces into lines of about the given width.
---@param text string
---@param width integer
---@return string[]
function M.wrap(text, width)
  local lines = {}
  for word in text:gmatch('%S+') do
    local longer = #lines > 0 and lines[#lines] .. ' ' .. word
    if longer and vim.fn.strdisplaywidth(longer) <= width then
      lines[#lines] = longer
    else
      lines[#lines + 1] = word
    end
  end
  return lines
end

return M
