- id: pylex-check
  name: pylex check
  description: Report lexical errors in Python files.
  entry: pylex check
  # The names of the files come last, and one may start with a dash.
  args: ["--"]
  language: rust
  types_or: [python, pyi]
  # pylex uses all cores itself.
  require_serial: true
