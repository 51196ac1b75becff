- id: pylex-check
  name: pylex check
  description: Report the Python files and notebooks that do not compile.
  entry: pylex check
  # The names of the files come last, and one may start with a dash.
  args: ["--"]
  language: rust
  types_or: [python, pyi, jupyter]
  # pylex uses all cores itself.
  require_serial: true
