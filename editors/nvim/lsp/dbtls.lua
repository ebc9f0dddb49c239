---The outermost dbt project, so that a file of an installed package belongs to the project that installed it.
---@param path string
---@return string?
local function project_root(path)
  local found = vim.fs.find('dbt_project.yml', { path = vim.fs.dirname(path), upward = true, limit = math.huge })
  return #found > 0 and vim.fs.dirname(found[#found]) or vim.fs.root(path, 'dbtls.yml')
end

---@type vim.lsp.Config
return {
  cmd = { 'dbtls', 'serve' },
  filetypes = { 'sql', 'sql.jinja', 'jinja-sql', 'dbt', 'yaml' },
  root_dir = function(buf, start)
    local path = vim.api.nvim_buf_get_name(buf)
    local root = path ~= '' and project_root(path) or nil
    if root then
      start(root)
    elseif vim.bo[buf].filetype ~= 'yaml' then
      start(vim.fs.root(buf, '.git') or path ~= '' and vim.fs.dirname(path) or vim.fn.getcwd())
    end
  end,
  -- The server answers within a keystroke, and Neovim's default would hold the preview back by 150 ms.
  flags = { debounce_text_changes = 15 },
  init_options = { clientCommands = { 'dbtls.showPreview', 'dbtls.previewRows', 'dbtls.showLineage' } },
  commands = {
    ['dbtls.showPreview'] = function(command)
      local params = command.arguments[1] --[[@as dbtls.PreviewParams]]
      require('dbtls.preview').open(vim.uri_to_bufnr(params.textDocument.uri), params.options or {})
    end,
    ['dbtls.previewRows'] = function(command)
      local params = command.arguments[1] --[[@as dbtls.PreviewParams]]
      require('dbtls.rows').show(vim.uri_to_bufnr(params.textDocument.uri), params)
    end,
    ['dbtls.showLineage'] = function(_, context)
      require('dbtls.commands').lineage.run(context.bufnr, '')
    end,
  },
  handlers = {
    ['dbtls/didChange'] = function()
      require('dbtls.preview').refresh()
      require('dbtls.status').refresh()
    end,
  },
}
