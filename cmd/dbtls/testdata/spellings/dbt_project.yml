name: spellings
profile: spellings
quoting: {project: false}
models:
  +project: built
