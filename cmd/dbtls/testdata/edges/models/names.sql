{{ context['who']() }} {{ context.get('kit').get('who')() }} {{ context.kit['who']() }} {{ 'kit' in context }} {{ 'nope' in kit }}
{{ context.get('nope', 'none') }} {{ dbt.type_int is defined }} {{ nope is defined }} {{ var('nested').on }} {{ var('nested').list }}
{% do var('names').append('c') if false %}{{ render("{{ ref('plain') }}") }} {{ ref('MixedCase') }} {{ ref('kit', 'in_kit') }}
{{ ref('back_on').identifier }} {{ ref('python') }} {{ set_strict([1]) }} {{ zip(1, default='d') }} {{ diff_of_two_dicts({'a': ['X', 'y'], 'b': []}, {'A': ['x']}) }}
{{ [1] is iterable }} {{ [1] | is_list }} {{ try_or_compiler_error('m', who) }} {{ exceptions.warn('w') }} {{ load_result('none') }}
{% do store_raw_result('r', code='OK', rows_affected=2) %}{% if execute %}{{ load_result('r').response.code }}{% endif %}
