{{ model.keys()|list }}
{{ model.columns }}
{{ model.get('compiled') }} {{ model.extra_ctes }} {{ model.functions }}
{{ model.constraints }}
