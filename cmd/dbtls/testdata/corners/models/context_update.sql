{% do context.update({'late': 1}) %}{{ context['late'] }}
