{% macro who() %}{{ var('own', 'no') }} {{ adapter.dispatch('w', 'kit')() }}{% endmacro %}
{% macro default__w() %}kit{% endmacro %}
