{{ model.constraints }} {{ model.columns }} {{ config.get('contract').alias_types }} {{ model.contract.enforced }}
