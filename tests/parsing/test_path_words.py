"""No code crashes the search for paths, or gives a word a wrong place."""

from hypothesis import given, settings
from hypothesis import strategies as st

from sphinx_dynamo.model.document import Code
from sphinx_dynamo.parsing.path_words import Role, path_words

PIECES = [
    *"\"'`()<>{}$\\=#;|&*, \té\n", "a/b.sh", "./", "../", "cd ", "cp ", "git clone ", "git checkout ", "-b ",
    "$A/", "$(", "<<E\n", "docker run ", "-v ", "--out=", "https://a.b/c", "$ ", "sudo ", "\\\n",
]  # fmt: skip


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from([None, "sh", "c"])
)
def test_a_word_that_may_be_mended_stands_where_it_is_said_to(text, language):
    lines = f"   {text}".split("\n")
    for word in path_words(Code(text, 1, 4, language)):
        if word.role is Role.READ:
            assert "\n".join(lines[word.line - 1 :])[word.column - 1 :].startswith(word.text)
