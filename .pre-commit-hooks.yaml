- id: pylex-check
  name: pylex check
  description: Report lexical errors in Python files.
  entry: pylex check
  language: rust
  types_or: [python, pyi]
  # pylex uses all cores itself.
  require_serial: true
