"""Findings from any model, as the catalog and the matrix both get them."""

from typing import Literal

from pydantic import BaseModel, Field
from repos import open_project

from sphinx_dynamo.parsing.yaml.loader import load_yaml
from sphinx_dynamo.parsing.yaml.validation import Prose, validate


class Cell(BaseModel, extra="forbid"):
    level: Literal["full", "partial"]
    note: Prose | None = None


class Sheet(BaseModel):
    size: int = Field(1, gt=0)
    cells: dict[str, str | Cell]


def validated(repo, text):
    tree, problems = open_project(str(repo.write({"a.yaml": text}).root)).tree, []
    sheet = validate(tree, load_yaml(tree, "a.yaml"), Sheet, "matrix-invalid", problems)
    return sheet, sorted((f.line, f.column, f.rule, f.message) for f in problems)


def test_a_key_without_a_value_is_absent(repo):
    assert validated(repo, "size:\ncells: {a: 1.10}\n") == (Sheet(cells={"a": "1.10"}), [])


def test_each_fault_is_told_once_in_the_authors_words(repo):
    text = """
        size: 0
        cells:
          a: {level: partail, colour: red}
          b: [1]
          c:
            note: see PR #12
          d: {levle: full}
        """
    cut = "YAML drops the rest of this text as a comment: #12; put the whole text in quotes"
    assert validated(repo, text) == (
        None,
        [
            (1, 7, "matrix-invalid", "size must be greater than 0, not 0"),
            (3, 14, "matrix-invalid", "cells.a.level must be full or partial, not partail; did you mean partial?"),
            (3, 23, "matrix-invalid", "unknown key colour; the keys here are level, note"),
            (4, 3, "matrix-invalid", "cells.b must be text or a mapping of keys to values, not a list"),
            (5, 3, "matrix-invalid", "cells.c needs level"),
            (6, 18, "yaml-suspect", cut),
            (7, 7, "matrix-invalid", "unknown key levle; did you mean level?"),
        ],
    )  # fmt: skip
