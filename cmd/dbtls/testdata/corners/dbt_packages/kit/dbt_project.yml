name: kit
vars: {from_root: k, own: o, scoped: kk}
