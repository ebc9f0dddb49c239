vim.filetype.add({ pattern = { ['.*%.sql%.j2'] = 'sql', ['.*%.sql%.jinja2?'] = 'sql' } })
