project = "sphinx-dynamo"
extensions = ["sphinx_dynamo"]
exclude_patterns = ["_build"]
html_theme = "furo"
html_title = "sphinx-dynamo"
myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 3
dynamo_levels = {"link-unpublished": "off"}  # the manual also builds in a clone with no remote
