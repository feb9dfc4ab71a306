from sphinx_dynamo.cli.main import program

program()
