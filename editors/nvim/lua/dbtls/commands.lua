---The subcommands of :Dbtls, by name.
local pane = require('dbtls.pane')
local preview = require('dbtls.preview')
local server = require('dbtls.server')
local text = require('dbtls.text')

---@class dbtls.Command
---@field run fun(buf: integer, argument: string)
---@field complete? fun(buf: integer): string[]

---@type table<string, dbtls.Command>
local M = {}

---@param buf integer
---@param on_result fun(result: dbtls.Compiled)
local function compile(buf, on_result)
  server.request(buf, 'dbtls/compile', preview.params(buf), function(result)
    if not result then
      return server.fail('this file has no SQL to show.')
    end
    on_result(result)
  end)
end

---@generic T: { label: string }
---@param prompt string
---@param items T[]
---@param on_choice fun(item: T)
local function pick(prompt, items, on_choice)
  vim.ui.select(items, {
    prompt = prompt,
    format_item = function(item)
      return text.one_line(item.label) .. (item.active and ' (now)' or '')
    end,
  }, function(item)
    if item then
      on_choice(item)
    end
  end)
end

---A command for one of the server's switches. With no argument it flips a switch of two choices, or else asks.
---@param option string
---@param complete? fun(buf: integer): string[]
---@return dbtls.Command
local function switch_command(option, complete)
  local function run(buf, argument)
    compile(buf, function(result)
      ---@type dbtls.Switch?
      local switch = vim.iter(result.switches):find(function(s)
        return s.option == option
      end)
      if not switch then
        return server.fail(('%s has no other %s to switch to.'):format(result.title, option))
      end
      local function choose(choice)
        preview.choose(buf, option, choice.value)
        server.tell(('%s: %s'):format(switch.title, choice.label))
      end
      local matches = vim.tbl_filter(function(choice)
        return argument == '' and not choice.active or argument == choice.label or argument == tostring(choice.value)
      end, switch.choices)
      if #matches == 1 then
        choose(matches[1])
      else
        pick(switch.title, switch.choices, choose)
      end
    end)
  end
  return { run = run, complete = complete }
end

---Runs with the argument, or with what the user types when there is none.
---@param argument string
---@param options { prompt: string, default?: string }
---@param run fun(input: string)
local function with_input(argument, options, run)
  if argument ~= '' then
    return run(argument)
  end
  vim.ui.input(options, function(input)
    if input then
      run(input)
    end
  end)
end

M.preview = {
  run = function(buf)
    if pane.is_open() and vim.fn.bufwinid(pane.buf) ~= -1 then
      pane.close()
    elseif server.expect(buf) then
      preview.open(buf)
    end
  end,
}

M.jump = { run = preview.jump }

M.switch = {
  run = function(buf)
    compile(buf, function(result)
      local items = {}
      for _, switch in ipairs(result.switches) do
        for _, choice in ipairs(switch.choices) do
          local label = ('%s: %s'):format(switch.title, choice.label)
          items[#items + 1] = { label = label, active = choice.active, option = switch.option, value = choice.value }
        end
      end
      if #items == 0 then
        return server.tell(result.title .. ' has nothing to switch.')
      end
      pick('Show', items, function(item)
        preview.choose(buf, item.option, item.value)
      end)
    end)
  end,
}

M.form = switch_command('form', function()
  return { 'compiled', 'run' }
end)

M.incremental = switch_command('incremental', function()
  return { 'true', 'false' }
end)

M.target = switch_command('target', function(buf)
  return vim.tbl_get(require('dbtls.status').of(buf) or {}, 'project', 'targets') or {}
end)

M.subject = switch_command('subject')

M.vars = {
  run = function(buf, argument)
    local client = server.expect(buf)
    if client then
      local now = vim.tbl_get(client.settings, 'dbtls', 'vars') or ''
      local default = type(now) == 'string' and now or vim.json.encode(now)
      with_input(argument, { prompt = 'Vars, as YAML: ', default = default }, function(vars)
        preview.choose(buf, 'vars', vars)
      end)
    end
  end,
}

M.reset = {
  run = function(buf)
    if server.expect(buf) then
      preview.open(buf, {})
    end
  end,
}

M.copy = {
  run = function(buf, register)
    compile(buf, function(result)
      if result.errors[1] then
        return server.fail('nothing was copied: ' .. result.errors[1].message)
      end
      vim.fn.setreg(register ~= '' and register or '"', result.sql)
      if register == '' and vim.fn.has('clipboard') == 1 then
        vim.fn.setreg('+', result.sql)
      end
      server.tell(('copied the SQL of %s%s.'):format(result.title, result.exact and '' or ', which is inexact'))
    end)
  end,
}

M.where = {
  run = function(buf, argument)
    with_input(argument, { prompt = "The warehouse's error, or its line: " }, function(cited)
      server.request(buf, 'dbtls/where', { text = cited }, function(result, client)
        server.go_to_origin(result.origins, client)
        if #result.notes > 0 then
          local level = result.sure and vim.log.levels.INFO or vim.log.levels.WARN
          vim.notify('dbtls: ' .. table.concat(result.notes, '\n'), level)
        end
      end)
    end)
  end,
}

M.refresh = {
  run = function(buf)
    server.tell('asking the warehouse…')
    server.request(buf, 'dbtls/refreshWarehouse', preview.params(buf), function(result)
      server.tell(result.message)
    end)
  end,
}

M.rows = {
  run = function(buf, limit)
    if limit ~= '' and not limit:match('^%d+$') then
      return server.fail('give the number of rows to show, as in :Dbtls rows 20.')
    end
    require('dbtls.rows').show(buf, vim.tbl_extend('keep', preview.params(buf), { limit = tonumber(limit) }))
  end,
}

M.lineage = {
  run = function(buf, depth)
    server.request(buf, 'dbtls/lineage', { depth = tonumber(depth:match('^%d+$')) }, function(result, client)
      local items = {}
      for _, node in ipairs(result and result.nodes or {}) do
        local arrows = (node.distance < 0 and '↑' or '↓'):rep(math.abs(node.distance))
        local label = vim.trim(('%s %s (%s)'):format(arrows, node.name, node.kind))
        items[#items + 1] = node.location and { label = label, location = node.location } or nil
      end
      if #items == 0 then
        return server.fail('this file defines no model, seed or snapshot.')
      end
      pick('Lineage', items, function(item)
        server.go_to(item.location, client)
      end)
    end)
  end,
}

M.status = {
  run = function(buf)
    server.request(buf, 'dbtls/status', {}, function(status)
      server.tell(status.detail)
    end)
  end,
}

M.doctor = {
  run = function(buf)
    server.request(buf, 'dbtls/doctor', {}, function(result)
      require('dbtls.scratch')('doctor', 'dbtls doctor', text.lines(vim.trim(result.text)))
    end)
  end,
}

M.restart = { run = server.restart }

return M
