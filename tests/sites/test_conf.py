"""What `check` learns from `conf.py`, and what it leaves to the build."""

import pytest
from repos import agreed, faults, places, site


def test_sources_apart_from_conf_py(repo):
    files = {
        name.replace("docs/", "docs/source/"): text for name, text in site("a.md", "b.md").items()
    }
    files["docs/conf.py"] = files.pop("docs/source/conf.py")
    repo.write(files).write({"docs/source/a.md": "# A\n\n{doc}`/b` {doc}`/c`\n"}).commit()
    assert repo.run("mv", "docs/source/b.md", "docs/source/d.md").status == 0
    assert repo.read("docs/redirects.yaml") == "b.md: d.md\n"
    build = repo.build("-c", "docs", source="docs/source")
    assert (
        places(repo.check("--since", "HEAD"))
        == build.findings
        == [("link-missing", "docs/source/a.md", 3, 17)]
    )
    assert "d.html" in build.read("b.html")


def test_check_says_which_site_it_leaves_to_the_build(repo):
    repo.write(site("a.md", conf="dynamo_ignore = [dict(target='x.md')]\n"))
    run = repo.write({"docs/a.md": "# A\n\n[t](x.md)\n"}).run("check")
    assert run.out.endswith(
        "docs/conf.py computes some settings, so only a build checks its pages.\n"
    )


def test_reading_globals_hides_no_setting(repo):
    repo.write(site("a.md", conf='x = globals().get("x") or "y" in globals()\n'))
    assert faults(repo.write({"docs/lost.md": "# Lost\n"}).check()) == [
        ("nav-orphan", "docs/lost.md", 1)
    ]


def test_the_literal_part_of_a_computed_list_counts(repo):
    conf = 'templates_path = ["_templates", str("more")]\n'
    repo.write(
        site(conf=conf, **{"docs/_templates/t.rst": "{{ name }}\n", "docs/lost.md": "# L\n"})
    )
    assert agreed(repo)[0] == [("nav-orphan", "docs/lost.md", 1)]


@pytest.mark.parametrize("folder", ["{{ cookiecutter.name }}", "template"])
def test_a_template_for_new_projects_is_no_site(repo, folder):
    files = {f"{folder}/docs/conf.py": "import {{ name }}\n", f"{folder}/docs/index.rst": "A\n=\n"}
    assert repo.write(files).check() == []
