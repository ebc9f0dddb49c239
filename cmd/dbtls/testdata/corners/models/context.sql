{{ target.get('port') }} {{ target.profile_name }} {{ target.password }} {{ target.database }} 
{{ modules['re'].escape('a.b') }} {{ modules.get('re') is none }} {{ 'Relation' in api }} {{ 'warn' in exceptions }} {{ modules.keys()|list }}
{{ flags.STATE }}|{{ flags.WHICH != 'x' }}|{{ flags.STORE_FAILURES }}|{{ flags.FULL_REFRESH }}|{{ flags.DEFER }}|{{ flags['FULL_REFRESH'] }}
{{ invocation_args_dict.get('full_refresh') }} {{ invocation_args_dict.target }} {{ invocation_args_dict.get('defer') }} {{ invocation_args_dict.get('favor_state') }} {{ invocation_args_dict.get('vars') }}
{{ debug is defined }} {{ doc is defined }} {{ 'dbt_postgres' in context }} {{ dbt_utils is defined }} {{ 'ref' in builtins }}
{{ fromjson('x', 1) }} {{ fromyaml('') }} {{ fromyaml('a: [') }} {{ tojson({'a': none}) }} {{ toyaml({'b': 1, 'a': [1]}) | trim | replace('\n','/') }} {{ set(1) }} {{ zip(1) }} {{ local_md5('é') }}
{{ log('x', info=true) }}{{ exceptions.warn('z') }}|{{ render('{{ 1 + 1 }}') }}
