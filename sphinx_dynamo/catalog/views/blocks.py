"""Blocks that carry what only HTML can use. Every other format prints their base class."""

from dataclasses import dataclass
from typing import NamedTuple

from sphinx_dynamo.catalog.format.vocabulary import Term
from sphinx_dynamo.catalog.views.axes import Axis
from sphinx_dynamo.views.blocks import (
    Bullets,
    Card,
    Cards,
    Choice,
    Code,
    Group,
    Inline,
    Paragraph,
    PathLink,
    Table,
)


@dataclass(frozen=True)
class Tag(Code):
    """A short label, such as a technique or a status."""

    tone: str = "secondary"


@dataclass(frozen=True)
class TargetLink(PathLink):
    """A link in a cell of a `recipe-matrix`. HTML shows it as a narrow tile."""


@dataclass(frozen=True)
class Facts(Bullets):
    """A list of `Name: value`. HTML sets the pairs in columns, or side by side as tiles."""

    pairs: tuple[tuple[str, Inline], ...]
    as_tiles: bool = False


@dataclass(frozen=True)
class Overview(Group):
    """What a target is. HTML shows it as a card, headed by the target's name."""


@dataclass(frozen=True)
class Callout(Group):
    """Something that the reader must not miss."""


@dataclass(frozen=True)
class StepGroup(Group):
    """A step: a paragraph with its title if it has a number, then its text and commands."""

    number: int | None
    title: str


class Filter(NamedTuple):
    name: str
    title: str
    choices: tuple[Term, ...]


class SearchTarget(NamedTuple):
    """A target as the filters and the search see it."""

    card: int
    line: int
    """The line of that card which covers it."""
    anchor: str
    recommended: bool
    gpus: int | None
    keys: dict[str, list[str]]
    text: str


class SearchIndex(NamedTuple):
    filters: tuple[Filter, ...]
    targets: tuple[SearchTarget, ...]
    recipes: tuple[str, ...]
    """By card: the text that finds all of its targets."""
    spellings: dict[str, dict[str, str]]
    """By facet: the key that each spelling stands for."""
    exact: tuple[str, ...]
    """The facets whose values, as search words, are looked for in that facet alone."""


@dataclass(frozen=True)
class Finder(Paragraph):
    """The count of recipes and targets. HTML adds the filters, which keep it up to date."""

    index: SearchIndex


@dataclass(frozen=True)
class RecipeCard(Card):
    provider: str
    status: Inline
    description: str
    lines: tuple[tuple[str, str], ...]
    """The hardware, and the rest, of each group of similar targets."""
    count: str

    @property
    def owner(self) -> str:
        """The name that gives the card its initial and its colour."""
        return self.provider or self.title


@dataclass(frozen=True)
class RecipeCards(Cards):
    """A card for each recipe, numbered as in `SearchTarget.card`."""

    cards: tuple[RecipeCard, ...]


@dataclass(frozen=True)
class TargetTable(Table):
    """A row for each target or arm. On the landing page, in the order of the search index."""

    figures: str = ""
    """The title of a column of sentences, which sorts by the first figure in each."""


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
