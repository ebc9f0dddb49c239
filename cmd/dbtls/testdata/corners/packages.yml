packages:
  - local: vendor/kit
