{% test own(model) %}select 1{% endtest %}
