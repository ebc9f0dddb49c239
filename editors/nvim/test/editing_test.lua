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

-- Completion, of a ref's name inside an unclosed call and of a macro's argument.
type("Gofrom {{ ref('stg_t<C-x><C-o>")
await([[menu('stg_tickets')]])
type('<C-y>')
await([[vim.startswith(vim.api.nvim_get_current_line(), "from {{ ref('stg_tickets")]])
type("<Esc>Sfrom {{ ref('stg_tickets') }}<CR>{{ load_dimension('Product', au<C-x><C-o>")
await([[menu('audit')]])
type('<C-y>')
await([[holds("load_dimension('Product', audit=")]])

-- Definition, of a macro and of a ref.
type('<Esc>0fl<C-]>')
await([[file() == 'macros/load_dimension.sql']])
type('<C-^>k0fs<C-]>')
await([[file() == 'models/tickets/stg_tickets.sql' and heading():find('stg_tickets')]])

editor.finish()
