local editor = dofile('test/editor.lua')
local type, await = editor.type, editor.await

editor.edit('models/typed.sql')
type(':Dbtls preview<CR>')

-- A loop that leaves its separator dangling is marked while it is typed, and the fix clears it.
type('i{% for year in [2023, 2024] %}<CR>select {{ year }} as y<CR>union all<CR>{% endfor %}')
await([[codes() == 'dangling-set-operator' and vim.diagnostic.get(0)[1].lnum == 2]])
await([[vim.endswith(vim.trim(preview()), 'select 2024 as y\nunion all')]])
type('<Esc>3Ggra')
await([[picker and picker('loop.last')]])
await([[holds('loop.last') and codes() == '' and vim.endswith(vim.trim(preview()), 'select 2024 as y')]])

type('2G0fyK')
await([[float('2023') and float('2024')]])

editor.finish()
