- id: symlearn-check
  name: symlearn check
  description: Check the mathematics in LaTeX and Markdown notes.
  entry: symlearn check
  language: python
  files: (?i)\.(tex|md|markdown|qmd|rmd|ipynb)$
  require_serial: true  # it uses every core itself
