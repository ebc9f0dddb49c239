{{ source('fresh', 'never') }} {{ ref('kv') }} {{ ref('people') }} {{ function('twice') }} {{ model.functions }}
