"""The keys and types of a matrix file, for validation and for the JSON Schema."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from sphinx_dynamo.matrix.model import BUILT_IN_STATUSES
from sphinx_dynamo.parsing.yaml.validation import Prose

StatusName = Annotated[str, Field(examples=list(BUILT_IN_STATUSES))]
"""Not a closed list, since a file may add its own."""

_LINK = "A URL, or a path relative to this file."
_NOTE = "The name of a shared note, or inline Markdown. A list gives several notes."


class _Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Source(_Closed):
    source: str | None = Field(
        None, alias="from", description="The file to read, from the repository's root."
    )
    requirement: str | None = Field(None, description="The package whose pin to read.")
    key: str | None = Field(None, description="A dotted path into TOML, YAML or JSON.")
    pattern: str | None = Field(None, description="A regular expression; its group is the value.")
    symbol: str | None = Field(None, description="A name that a Python file assigns.")


class Cell(_Source):
    """A status, or in a text column a value, with details."""

    status: StatusName | None = Field(None, description="Left out, it comes from the default.")
    text: Prose | None = Field(None, description="Inline Markdown, shown in the cell.")
    note: Prose | list[Prose] | None = Field(None, description=_NOTE)
    link: str | None = Field(None, description=_LINK)
    since: str | None = Field(None, description="The first version that this holds for.")


class RowsFrom(_Source):
    """Where the code lists the rows."""

    glob: str | None = Field(None, description="One row for each file, named by its stem.")
    left_out: str | list[str] | None = Field(
        None, alias="except", description="Ids, or globs of ids, not to hold to the code."
    )


class Each(_Source):
    """Where the code has a column's cells. `{row}` stands for the id of each row."""

    exists: str | None = Field(None, description="Yes if a file matches this glob, else No.")
    contains: str | None = Field(None, description="Yes if the list holds this value, else No.")
    default: StatusName | Cell | None = Field(None, description="For a row that has no value.")


class _Labelled(_Closed):
    label: Prose | None = Field(None, description="Inline Markdown. The default is the id.")
    short: str | None = Field(None, description="Stands for the label at the top of a column.")
    link: str | None = Field(None, description=_LINK)
    note: Prose | list[Prose] | None = Field(None, description=_NOTE)


class Column(_Labelled):
    type: Literal["status", "text"] | None = Field(
        None, description="A text column holds plain values instead of statuses."
    )
    each: Each | None = None


class Row(_Labelled):
    group: Prose | None = Field(None, description="A heading above this row and its like.")
    default: StatusName | Cell | None = Field(None, description="Fills this row's missing cells.")
    cells: dict[str, StatusName | list[str | Cell] | Cell | None] | None = Field(
        None, description="By column id."
    )


class Status(_Closed):
    label: Prose | None = Field(None, description="The word in each cell.")
    symbol: str | None = Field(None, description="A character or emoji beside the word.")
    meaning: Prose | None = Field(None, description="Inline Markdown, shown in the legend.")


class MatrixFile(_Closed):
    """A support matrix."""

    model_config = ConfigDict(
        json_schema_extra={"anyOf": [{"required": ["rows"]}, {"required": ["rows_from"]}]}
    )

    title: Prose | None = Field(None, description="The table's caption.")
    heading: Prose | None = Field(None, description="Stands above the row labels.")
    symmetric: bool = Field(False, description="The rows are the columns; state each pair once.")
    default: StatusName | Cell | None = Field(None, description="Fills every missing status.")
    statuses: dict[str, Prose | Status | None] | None = Field(
        None, description="Relabels the built-in statuses, or adds to them."
    )
    notes: dict[str, Prose] | None = Field(None, description="Notes to use by name.")
    note: Prose | list[Prose] | None = Field(None, description="Stands below the whole table.")
    columns: dict[str, Prose | Column | None] | None = Field(None, description="By id.")
    rows_from: RowsFrom | None = None
    rows: dict[str, Row | None] | None = Field(None, description="By id, in order.")


class ListedMatrixFile(MatrixFile):
    """A matrix without `rows_from`."""

    rows: dict[str, Row | None] = Field(min_length=1)
