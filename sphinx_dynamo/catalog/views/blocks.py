"""Blocks that carry what only HTML can use. Every other format prints their base class."""

from dataclasses import dataclass
from typing import NamedTuple

from sphinx_dynamo.catalog.format.vocabulary import Term
from sphinx_dynamo.catalog.views.axes import Axis
from sphinx_dynamo.views.blocks import Cards, Choice, Code, Paragraph, Table


@dataclass(frozen=True)
class Tag(Code):
    """A short label, such as a technique or a status."""

    tone: str = "secondary"


class Filter(NamedTuple):
    name: str
    title: str
    choices: tuple[Term, ...]


class Findable(NamedTuple):
    """A target as the filters see it."""

    card: int
    gpus: int | None
    keys: dict[str, list[str]]
    words: str
    anchor: str


@dataclass(frozen=True)
class Finder(Paragraph):
    """The count of recipes and targets. HTML adds the filters, which keep it up to date."""

    filters: tuple[Filter, ...]
    targets: tuple[Findable, ...]


@dataclass(frozen=True)
class RecipeCards(Cards):
    """A card for each recipe, numbered as in `Findable.card`."""


@dataclass(frozen=True)
class TargetTable(Table):
    """A row for each target or arm. On the landing page, in the order of `Finder.targets`."""


@dataclass(frozen=True)
class TargetChoice(Choice):
    """An option for each target of a recipe, whose id is the target's anchor."""

    recipe: str
    axes: tuple[Axis, ...]


class Series(NamedTuple):
    label: str
    points: tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Chart(Table):
    """Measurements. HTML draws them above the table."""

    x_title: str = ""
    y_title: str = ""
    series: tuple[Series, ...] = ()
