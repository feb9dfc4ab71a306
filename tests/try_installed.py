"""Runs the main job with an installed copy, outside the checkout: `nox -s package`."""

import re
import shutil
import tempfile
from pathlib import Path

from repos import Repo, site

import sphinx_dynamo

EXAMPLES = Path(__file__).parent.parent / "docs/examples"


def main():
    assert "site-packages" in sphinx_dynamo.__file__
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(Path(folder, "repo")).write(site("a.md"))
        shutil.copytree(EXAMPLES / "catalog", repo.root / "docs/examples/catalog")
        page = "# A\n\n```{recipe-catalog}\n```\n\n```{support-matrix} m.yaml\n```\n"
        repo.write(
            {"docs/a.md": page, "docs/m.yaml": "columns: {a: A}\nrows: {r: {cells: {a: yes}}}\n"}
        )
        repo.commit()
        assert repo.run("mv", "docs/a.md", "docs/b.md").status == 0
        build = repo.build("-W")
        assert (build.status, repo.check()) == (0, []), build.log
        assets = re.findall(r"_static/dynamo-[\w.-]+", build.read("b.html"))
        assert {Path(asset).suffix for asset in assets} == {".css", ".js"}
        assert all(build.read(asset) for asset in assets)
    print("The installed copy works.")


if __name__ == "__main__":
    main()
