"""Whether the build of a Sphinx site runs more than Sphinx, and so may add to its sources."""

import contextlib
import re

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.sites.scripts import scripts_of
from sphinx_dynamo.sites.sphinx.addresses import read_the_docs_file
from sphinx_dynamo.sites.sphinx.sources import SphinxSources, enclosing_sites
from sphinx_dynamo.workspace.cache import stored

_WRITES = re.compile(r"^def setup\(|\b(?:subprocess|shutil|os\.system|symlink|\.write)", re.M)
_JOBS = re.compile(r"^\s+(?:pre_build|commands):", re.M)


def is_standard(extension: str) -> bool:
    """Whether we know all that an extension adds."""
    return extension.startswith("sphinx.") or extension in (
        "sphinx_dynamo",
        "myst_parser",
        "sphinx_design",
    )


@stored
def unread_code(site: SphinxSources) -> str:
    """A clause that names code of the build which only a build runs. Empty if there is none."""
    conf, tree = site.conf, site.project.tree
    for script in scripts_of(site.project, paths.parent(conf.path)):
        if script.endswith((".py", ".sh")) and paths.name(script) not in ("conf.py", "setup.py"):
            return f"the site has the script {script}"
    for file, steps in ((conf.path, _WRITES), (read_the_docs_file(tree), _JOBS)):
        with contextlib.suppress(InputError):
            if file and steps.search(tree.read_text(file)):
                return f"{file} runs steps of its own"
    if any(folder != "" for folder in enclosing_sites(tree, conf.path)):
        return "the site lies inside another"
    is_plain = conf.knows("extensions") and all(map(is_standard, conf.strings("extensions")))
    return "" if is_plain else f"{conf.path} loads other extensions"
