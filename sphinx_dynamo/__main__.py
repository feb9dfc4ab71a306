from sphinx_dynamo.cli.program import program

program()
