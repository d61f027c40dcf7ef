# Answers with real headings, lists, tables and formulas.
telegram:
  format: rich
