"""Writes a matrix file as a person would: short mappings on one line, all else one a line."""

from collections.abc import Mapping

import yaml

type Data = str | list[str] | Mapping[str, Data]

_LONGEST_LINE = 100


class _Dumper(yaml.SafeDumper):
    """Every scalar is read as text, so only what would be null or a merge key needs quotes."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in found if tag.endswith((":null", ":merge"))]
        for first, found in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def matrix_text(data: Mapping[str, Data]) -> str:
    tag = yaml.SafeDumper.DEFAULT_MAPPING_TAG
    root = yaml.MappingNode(
        tag, [(_node(k, 0), _node(v, None)) for k, v in data.items()], flow_style=False
    )
    text: str = yaml.serialize(root, Dumper=_Dumper, allow_unicode=True, width=2**20)
    return text


def _node(data: Data, column: int | None, indent: int = 2) -> yaml.Node:
    """`column` is where it would start on its key's line. With None, it starts below."""
    if isinstance(data, str):
        return yaml.ScalarNode(yaml.SafeDumper.DEFAULT_SCALAR_TAG, str(data))
    is_flat = all(isinstance(x, str) for x in (data if isinstance(data, list) else data.values()))
    words = len(data) * (1 if isinstance(data, list) else 2)
    fits = column is not None and is_flat and column + len(str(data)) - 2 * words <= _LONGEST_LINE
    if isinstance(data, list):
        items = [_node(item, None) for item in data]
        is_names = not any(" " in item for item in data)
        return yaml.SequenceNode(
            yaml.SafeDumper.DEFAULT_SEQUENCE_TAG, items, flow_style=fits and is_names
        )
    pairs = [(_node(k, 0), _node(v, indent + len(k) + 2, indent + 2)) for k, v in data.items()]
    return yaml.MappingNode(yaml.SafeDumper.DEFAULT_MAPPING_TAG, pairs, flow_style=fits)
