from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from repos import CONF, Repo, prose, site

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


@pytest.fixture(scope="module")
def reorganized(tmp_path_factory):
    """A page with a renamed heading and one that was split off; then it and that part moved."""
    repo = Repo(tmp_path_factory.mktemp("headings") / "repo")
    top, tuning = f"# Setup\n\n{prose('top', 60)}", f"## Tuning\n\n{prose('tuning', 40)}"
    for name in ("stays", "moves"):
        text = f"{top}## Install\n\n{prose(name, 40)}{tuning.replace('tuning', f'{name}t')}"
        repo.write({f"docs/{name}.md": text})
    repo.write({"docs/conf.py": CONF, "docs/index.md": site("stays", "moves")["docs/index.md"]})
    repo.publish()
    for name in ("stays", "moves"):
        rest, _, part = repo.read(f"docs/{name}.md").partition("## Tuning")
        repo.write({f"docs/{name}.md": rest.replace("## Install", "## Get it")})
        repo.write({f"docs/{name}-speed.md": f"# Speed\n\n{prose('s', 60)}## Knobs{part}"})
    repo.write({"docs/index.md": "# Home\n\n```{toctree}\n:glob:\n**\n```\n"})
    assert repo.check("--fix") == []
    assert repo.run("mv", "docs/moves.md", "docs/moves-speed.md", "docs/new/").status == 0
    return repo


@pytest.fixture(scope="module", params=["html", "dirhtml"])
def url_of(reorganized, request):
    """Serves a build on loopback, as a folder's URL needs a server."""
    build = reorganized.build("-W", builder=request.param)
    assert build.status == 0, build.log
    handler = partial(SimpleHTTPRequestHandler, directory=build.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        ending = ".html" if request.param == "html" else "/"
        yield lambda name: f"http://127.0.0.1:{server.server_port}/{name}{ending}"
        server.shutdown()


def test_old_urls_of_headings_arrive_and_back_works(url_of, browser):
    with browser.new_context() as context:
        page = context.new_page()
        for old, old_id, new, new_id, heading in [
            ("stays", "install", "stays", "install", "Get it"),
            ("stays", "tuning", "stays-speed", "knobs", "Knobs"),
            ("moves", "install", "new/moves", "get-it", "Get it"),
            ("moves", "tuning", "new/moves-speed", "knobs", "Knobs"),
            ("new/moves", "tuning", "new/moves-speed", "knobs", "Knobs"),  # after a host's 301
        ]:
            page.goto(url_of("genindex"))
            page.goto(f"{url_of(old)}?q=1#{old_id}", wait_until="commit")
            page.wait_for_url(f"{url_of(new)}?q=1#{new_id}")
            assert abs(page.get_by_role("heading", name=heading).bounding_box()["y"]) < 60
            page.go_back()
            assert page.url == url_of("genindex")


def test_without_javascript_a_renamed_heading_is_still_there(url_of, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(url_of("stays") + "#install")
        assert abs(page.get_by_role("heading", name="Get it").bounding_box()["y"]) < 60
