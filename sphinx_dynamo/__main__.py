import sys

from sphinx_dynamo.cli.main import main

sys.exit(main())
