local editor = dofile('test/editor.lua')
local type, await = editor.type, editor.await

vim.fn.writefile({
  'shop:',
  '  target: dev',
  '  outputs: { dev: { type: duckdb, path: dev.duckdb }, prod: { type: duckdb, path: prod.duckdb } }',
}, arg[1] .. '/profiles.yml')
vim.fn.writefile({
  "{{ config(materialized='incremental') }}",
  "select '{{ target.name }}' as t, {{ var('n', 1) }} as n from {{ ref('sales_all_years') }}",
  '{% if is_incremental() %}where true{% endif %}',
  "{% if var('more', false) %}union all{% endif %}",
}, arg[1] .. '/models/switches.sql')

type(':Dbtls copy<CR>')
await([[told('not attached')]])
editor.edit('models/switches.sql')
type(':Dbtls nonsense<CR>')
await([[told('no subcommand "nonsense"')]])
await([[vim.deep_equal(vim.fn.getcompletion('Dbtls re', 'cmdline'), { 'refresh', 'reset', 'restart' })]])
await([[vim.deep_equal(vim.fn.getcompletion('Dbtls target p', 'cmdline'), { 'prod' })]])

type(':nmap <lt>F2> <lt>Plug>(dbtls-preview)<CR><F2>')
await([[shows("select 'dev' as t, 1 as n") and not shows('where true')]])
type(':Dbtls target prod<CR>')
await([[shows("'prod'") and require('dbtls').status() == 'shop · prod']])
type(':Dbtls incremental<CR>')
await([[shows('where true') and heading():find('incremental')]])
type(':Dbtls switch<CR>')
await([[picker and picker('first build')]])
await([[not shows('where true')]])
type(':Dbtls vars {n: 42}<CR>')
await([[shows('42 as n')]])
type(':Dbtls copy a<CR>')
await([[vim.fn.getreg('a') == preview()]])

-- A finding opens the preview under its witness.
await([[codes() == 'dangling-set-operator']])
type('4G0fugra')
await([[picker and picker("Open compiled SQL when var 'more' is true")]])
await([[shows('union all') and shows('42 as n')]])
type(':Dbtls reset<CR>')
await([[not shows('union all')]])

-- A restart keeps the settings and the unsaved text.
local before = editor.lua('return vim.lsp.get_clients()[1].id')
type('Go-- unsaved<Esc>:Dbtls restart<CR>')
await(('#vim.lsp.get_clients() == 1 and vim.lsp.get_clients()[1].id ~= %d'):format(before))
type('A, and more<Esc>')
await([[shows('-- unsaved, and more') and shows("'prod' as t, 42") and codes() == 'dangling-set-operator']])

-- Another program changes the project.
vim.fn.delete(arg[1] .. '/models/sales/sales_all_years.sql')
type(':doautocmd FocusGained<CR>')
await([[codes():find('unknown%-ref')]])

editor.edit('models/dimensions/vw_DimProduct.sql')
type(':Dbtls lineage<CR>')
await([[picker and picker('↓ DimProduct (model)')]])
await([[file() == 'models/dimensions/DimProduct.sql']])

-- The server's refusal reaches the user.
editor.lua([[require('dbtls.server').configure(vim.lsp.get_clients()[1], 'trusted', false)]])
type(':Dbtls rows 5<CR>')
await([[told('trust')]])

type(':Dbtls doctor<CR>')
await([[file() == 'dbtls://doctor' and holds('shop')]])
type('q:checkhealth dbtls<CR>')
await([[holds('OK dbtls') and holds('Server in') and not holds('ERROR')]])

local rows = editor.lua([[return require('dbtls.rows').table({
  columns = { 'név', 'n' },
  rows = { { 'a\nb c', vim.NIL }, { vim.NIL, '%1' } },
})]])
assert(
  vim.deep_equal(rows, { 'név   │ n', '──────┼─────', 'a b c │ NULL', 'NULL  │ %1' }),
  vim.inspect(rows)
)

-- Each subcommand has a mapping and a place in the help.
local help = table.concat(vim.fn.readfile('doc/dbtls.txt'), '\n')
for _, name in ipairs(editor.lua([[return vim.fn.getcompletion('Dbtls ', 'cmdline')]])) do
  assert(help:find('*:Dbtls-' .. name .. '*', 1, true), name .. ' has no help')
  assert(editor.lua('return vim.fn.maparg(...)', '<Plug>(dbtls-' .. name .. ')') ~= '', name .. ' has no mapping')
end
editor.finish()
