local editor = dofile('test/editor.lua')
local type, await = editor.type, editor.await

editor.edit('models/sales/sales_all_years.sql')
await([[require('dbtls').status() == 'shop · dev']])
type(':Dbtls<CR>')
await([[shows("select *, '2024' as sales_year") and heading():find('sales_all_years')]])

-- The cursor highlights each iteration, counted in bytes and not in characters.
type("4G0f'i'é😀', <Esc>fy")
await([[marked('DbtlsPrinted') == '2022|2023|2024']])
type('u')

-- The statement that dbt executes, and the way back from a line of it.
type(':Dbtls form run<CR>')
await([[shows('create view') and heading():find('run')]])
local line = await([[vim.fn.match(vim.split(preview(), '\n'), 'sales_2023') + 1]])
type(('gg:Dbtls where LINE %d: from "analytics"."dbt_dev"."sales_2023"<CR>'):format(line))
await([[vim.fn.line('.') == 5 and told('iteration 2 of 3')]])
type(':Dbtls form<CR>')
await([[not shows('create view')]])

-- A broken template leaves the last good text, marked.
type('Go{{ 1 +<Esc>')
await([[heading():find('out of date') and shows("'2024'") and codes() == 'jinja-syntax']])
type('A 1 }}<Esc>')
await([[not heading():find('out of date') and vim.endswith(preview(), '2')]])
type(':edit!<CR>')

-- The preview follows the active model, and marks what is a guess.
editor.edit('models/dimensions/DimProduct.sql')
await([[shows('sk_product') and heading():find('inexact')]])
await([[marked('DbtlsInexact'):find('list_price') and marked('DbtlsReason') ~= '']])

-- From the preview to the macro that printed a word, with the calls in the location list.
type('<C-w>l/coalesce<CR><CR>')
await([[file() == 'macros/surrogate_key.sql' and vim.fn.line('.') == 2 and vim.fn.expand('<cword>') == 'coalesce']])
await([[vim.fn.bufname(vim.fn.getloclist(0)[#vim.fn.getloclist(0)].bufnr):find('DimProduct.sql')]])

-- A macro's preview is what it prints for a real caller, and follows its edits.
await([[vim.startswith(preview(), 'md5(coalesce(cast(sku')]])
type('0cwsha1<Esc>')
await([[vim.startswith(preview(), 'sha1(coalesce(cast(sku')]])

-- A file without SQL leaves the preview as it is.
editor.edit('dbt_project.yml')
await([[shows('sha1(')]])

type(':Dbtls preview<CR>')
await([[#vim.api.nvim_list_wins() == 1]])
editor.finish()
