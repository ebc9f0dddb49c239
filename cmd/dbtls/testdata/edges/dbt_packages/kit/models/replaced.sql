select 'kit'
