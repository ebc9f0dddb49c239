select 'root'
