name: kit
config-version: 2
vars: {scoped: from_kit, own: kit_global}
