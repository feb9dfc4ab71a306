from repos import site

PAGE = """\
See :doc:`a`
============

+----------+-------------------------------------+
| 安装     | :doc:`a` and :doc:`a`               |
+==========+=====================================+
| :doc:`a` | x                                   |
+----------+-------------------------------------+
| Both columns: :doc:`a`                         |
+------------------------------------------------+

========  ========  ====
One       Two       End
========  ========  ====
:doc:`a`  x         :doc:`a`
y         z
========  ========  ====
"""
WIDENED = """\
See :doc:`longer`
=================

+---------------+-------------------------------------+
| 安装          | :doc:`longer` and :doc:`longer`     |
+===============+=====================================+
| :doc:`longer` | x                                   |
+---------------+-------------------------------------+
| Both columns: :doc:`longer`                         |
+-----------------------------------------------------+

=============  ========  ====
One            Two       End
=============  ========  ====
:doc:`longer`  x         :doc:`longer`
y              z
=============  ========  ====
"""


def test_tables_and_titles_stay_valid_as_links_grow_and_shrink(repo):
    repo.write(site("a.md", "r.rst")).write({"docs/r.rst": PAGE}).commit()
    assert repo.run("mv", "docs/a.md", "docs/longer.md").status == 0
    assert repo.read("docs/r.rst") == WIDENED
    repo.commit()
    repo.git("mv", "docs/longer.md", "docs/b.md")
    assert repo.check("--fix") == []
    assert "| :doc:`b`      | x " in repo.read("docs/r.rst")
    assert repo.build("-W").log == ""


CELLS = """\
Cells
=====

+-------------------+------------------+--------------+
| .. code-block::   | .. image:: p.png | :doc:`The é  |
|                   |                  | page <a>`    |
|    [t](a.md)      +------------------+--------------+
|                   | +----------+---+ | Code::       |
|                   | | :doc:`a` | x | |              |
|                   | +----------+---+ |   :doc:`no`  |
+-------------------+------------------+--------------+
"""


def test_a_cell_is_a_small_page_of_its_own(repo):
    repo.write(site("a.md", "r.rst")).write({"docs/r.rst": CELLS, "docs/p.png": "P"}).commit()
    assert repo.check() == []
    assert repo.run("mv", "docs/a.md", "docs/p.png", "docs/further/in/").status == 0
    page = repo.read("docs/r.rst")
    assert (
        page.count("further/in/a"),
        page.count("further/in/p.png"),
        page.count("[t](a.md)"),
    ) == (2, 1, 1)
    assert repo.build("-W").log == ""


UNEVEN = """\
====  =========  ==
x     :doc:`see  y
      this <a>`
z     -          w
====  =========  ==
"""


def test_uneven_tables_also_within_markdown(repo):
    files = {
        "docs/r.rst": f"R\n=\n\n{UNEVEN}",
        "docs/m.md": f"# M\n\n```{{eval-rst}}\n{UNEVEN}```\n",
    }
    repo.write(site("a.md", "r.rst", "m.md")).write(files).commit()
    assert repo.run("mv", "docs/a.md", "docs/longer.md").status == 0
    assert all(
        "      this <longer>`\nz     -               w\n" in repo.read(name) for name in files
    )
    assert repo.build("-W").log == ""


def test_nothing_is_read_beyond_a_cell_or_a_table(repo):
    page = """
        R
        =

        * ===  ===
          a    one
          ===  ===

        .. code-block:: text

           :doc:`no`

        ==============  ====================
        .. raw:: html   .. code-block:: html

        ==============  ====================

        +---------------+----------------------+
        | .. raw:: html | .. code-block:: html |
        |               |                      |
        |    <b>        |    <img src="x.png"> |
        |    </b>       |    <br>              |
        +---------------+----------------------+
        """
    assert repo.write(site("r.rst")).write({"docs/r.rst": page}).check() == []
