"""Files that no site publishes."""

import pytest
from repos import faults


@pytest.mark.parametrize(
    "marker", ["_toctree.yml", "mkdocs.en.yml", ".vuepress/config.js", "next.config.ts"]
)
def test_pages_of_other_generators_follow_their_own_rules(repo, marker):
    repo.write({f"docs/{marker}": "", "docs/a.md": "[t](b#part)\n", "docs/b.md": "# B\n"})
    assert repo.check() == []


def test_a_path_from_the_root_in_a_readme_is_explained(repo):
    [finding] = repo.write({"lib/README.md": "[t](src/a.py)\n", "src/a.py": ""}).check()
    assert finding["message"] == "src/a.py is read from lib/, not from the repository's root"
    assert finding["fix"] == "../src/a.py"


def test_sphinx_markup_outside_any_site_is_not_read_as_on_the_host(repo):
    image = ".. image:: /made/thumb.png\n"
    repo.write({"gallery/more.rst": image, "en/a.rst": ":doc:`b` `t <b.html>`_\n"})
    repo.write({"gallery/README.rst": image, "notes.rst": "`t <b.html>`_\n"})
    assert [path for _, path, _ in faults(repo.check())] == ["gallery/README.rst", "notes.rst"]
