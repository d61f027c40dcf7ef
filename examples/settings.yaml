# As exported from the app, or printed by `streamscope tune`.
telegram:
  tool_output: summary
discord:
  footer: '{seconds}s'
