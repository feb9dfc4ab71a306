"""A link must not lead into content that `only` or `ifconfig` leaves out of the build."""

from repos import site

TARGETS = """
    B
    =

    .. only:: internal

       .. _secret:

       Secret
       ------

       .. _nested:

       Text.

    .. ifconfig:: release == "beta"

       .. _beta:

       Beta
       ----

    .. only:: html

       .. _web:

       Web
       ---
    """
CONF = 'extensions.append("sphinx.ext.ifconfig")\n'


def test_a_link_into_content_that_is_left_out(repo):
    links = "# A\n\n{ref}`secret`\n[x](b.rst#secret)\n[x](#nested)\n{ref}`beta`\n{ref}`web`\n"
    repo.write(site("a.md", "b.rst", conf=CONF, **{"docs/a.md": links, "docs/b.rst": TARGETS}))
    build = repo.build()
    assert [(rule, line) for rule, _, line, _ in build.findings] == [
        ("link-anchor", n) for n in (3, 4, 5, 6)
    ]
    assert 'id="secret"' not in build.read("b.html") and 'id="beta"' not in build.read("b.html")
    assert "docs/b.rst has #secret only if `internal`, so this build leaves it out" in build.log
    assert repo.build().findings == build.findings
    assert repo.build("-W", "-t", "internal", "-D", "release=beta").log == ""
    assert repo.check() == []


def test_a_link_that_is_left_out_too(repo):
    links = "A\n=\n\n.. only:: internal\n\n   :ref:`secret`\n\n:ref:`web`\n"
    repo.write(site("a.rst", "b.rst", conf=CONF, **{"docs/a.rst": links, "docs/b.rst": TARGETS}))
    assert repo.build("-W").log == repo.build("-W", builder="dummy").log == ""
