- id: sphinx-dynamo
  name: sphinx-dynamo check
  description: Checks links, navigation, redirects, catalogs and matrices.
  entry: sphinx-dynamo check --staged
  language: python
  pass_filenames: false
  always_run: true
