"""The filter that spares most pages the parsing of their commands."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sphinx_dynamo.links.path_filter import PathFilter

KNOWN = {"", "docs", "examples", "examples/agg"}.__contains__
SEGMENTS = st.text("ab-_é @", min_size=1, max_size=4).filter(lambda name: name == name.strip())


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("sh examples/agg/run.sh", True),
        ("# see ../examples/agg/run.sh.", True),
        ("sh $ROOT/examples/agg/run.sh", True),
        ("cd examples\ncd agg\nsh run.sh", True),
        ("pushd /work/widgets/examples && sh agg/run.sh", True),
        ("sh run.sh", False),
        ("sh other/run.sh", False),
        ("sh examples/agg/rerun.sh", False),
    ],
)
def test_a_word_must_lead_to_the_path(text, is_found):
    assert (
        PathFilter.of(["examples/agg/run.sh"]).may_be_in(text.encode(), "docs", KNOWN) is is_found
    )


@settings(derandomize=True, max_examples=200)
@given(st.lists(SEGMENTS, min_size=1, max_size=3), st.sampled_from(["", "./", "../", "${A}/"]))
def test_no_path_is_missed_whatever_its_letters(segments, start):
    path = "/".join(segments) + ("" if start else ".sh")  # a bare word is no path
    assert PathFilter.of([path]).may_be_in(f'é: sh "{start}{path}"'.encode(), "docs", KNOWN)
