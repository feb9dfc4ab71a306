import pytest
from repos import Repo, site

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("redirects") / "repo").write(site("new/page.md"))
    repo.write({"docs/redirects.yaml": "a.md: old/b.md\nold/b.md: new/page.md#top\n"})
    return repo.build("-W").folder.as_uri()


@pytest.mark.parametrize(
    ("asked", "reached"),
    [("a.html", "#top"), ("a.html?q=1#part", "?q=1#part"), ("old/b.html?q=a%20b", "?q=a%20b#top")],
)
def test_a_visitor_keeps_their_query_and_fragment(address, visit, asked, reached):
    page = visit(f"{address}/{asked}")
    page.wait_for_url("**/new/page.html*")
    assert page.url == f"{address}/new/page.html{reached}"


def test_without_javascript_a_visitor_still_arrives(address, visit):
    page = visit(f"{address}/a.html", java_script_enabled=False)
    page.wait_for_url("**/new/page.html*")
    assert "The text of new/page.md" in page.inner_text("body")
