"""`redirects --format`, for each host. nginx's rules are run by a real nginx."""

import http.client
import json
import shutil
import socket
import subprocess
import time
from urllib.parse import quote

import pytest
import yaml
from repos import Repo, fern_site, site

ODD = ["a b", "café", 'q"x', "s;t{u}", "$host", "d/p:x(y)", "100%", "what?"]
REDIRECTS = {
    "a.md": "b.md",
    "b.md": "new/page.md#ubuntu-2004",
    "c.md": "gone",
    "d.md": "https://example.org/?q=$uri",
    "old/": "new/",
    "notes/": "gone",
    "new/page.md#x": "index.md",
    "dead.md": "nowhere.md",
    "e.md": "$uri 1.md",
} | {f"{name}.md": "index.md" for name in ODD}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    conf = 'html_baseurl = "https://acme.example/v/"\n'
    files = site("new/page.md", "new/index.md", "$uri 1.md", conf=conf)
    files |= {
        "docs/new/page.md": "# P\n\n## Ubuntu 20.04\n",
        "docs/redirects.yaml": yaml.dump(REDIRECTS),
    }
    return Repo(tmp_path_factory.mktemp("hosts")).write(files)


def rows(run):
    return {source: rest for source, *rest in map(str.split, run.out.splitlines())}


def test_netlify_and_cloudflare(repo):
    run = repo.run("redirects", "--format", "netlify")
    assert "dead.md is left out: it leads to no page" in run.err
    netlify = rows(run)
    assert netlify["/v/a.html"] == ["/v/new/page.html#ubuntu-20-04", "301!"]
    assert netlify["/v/old/"] == ["/v/new/index.html", "301!"]
    assert netlify["/v/c.html"] == netlify["/v/notes/*"] == ["/v/404.html", "410!"]
    assert "/v/d/p%3Ax%28y%29.html" in netlify and {len(rest) for rest in netlify.values()} == {2}
    run = repo.run("redirects", "--format", "cloudflare", "--builder", "dirhtml")
    assert rows(run)["/v/old/page/"] == rows(run)["/v/old/page"] == ["/v/new/page/", "301"]
    assert "/v/c/" not in rows(run) and "no status 410" in run.err


def test_read_the_docs_and_fern(repo):
    rules = json.loads(repo.run("redirects", "--format", "readthedocs").out)
    pair = {"from_url": "/v/old/page.html", "to_url": "/v/new/page.html"}
    assert {"type": "exact", **pair, "http_status": 301, "force": True} in rules
    rules = yaml.safe_load(repo.run("redirects", "--format", "fern").out)["redirects"]
    assert {"source": "/v/old/page.html", "destination": "/v/new/page.html"} in rules
    assert not any(set(rule["source"]) & set(":(*? ") for rule in rules)


def test_the_rules_of_a_fern_site_are_printed_too(tmp_path):
    pairs = [("/x", "/y"), ("/y", "/a"), ("/old/:s*", "/:s*"), ("/:v/z", "/a")]
    more = "redirects:\n" + "".join(f"  - source: {s}\n    destination: {d}\n" for s, d in pairs)
    repo = Repo(tmp_path).write(fern_site("a", more=more) | site())
    assert "name one of these sites: docs, fern" in repo.run("redirects", "--format", "nginx").err
    run = repo.run("redirects", "--format", "netlify", "fern")
    assert run.out == "/x /a 301!\n/y /a 301!\n/old/* /:splat 301!\n"
    assert "/:v/z is left out" in run.err


@pytest.fixture
def ask_nginx(repo, tmp_path):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        pytest.skip("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    rules = repo.run("redirects", "--format", "nginx").out
    rules += repo.run("redirects", "--format", "nginx", "--old-address", "/was here/x").out
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\nhttp { access_log off;"
        + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        + f"server {{ listen 127.0.0.1:{port}; absolute_redirect off;\n{rules}}} }}",
        encoding="utf-8",
    )

    def ask(path):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
        connection.request("GET", path)
        answer = connection.getresponse()
        connection.close()
        return answer.status, answer.getheader("Location")

    with subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as server:
        try:
            while not (tmp_path / "nginx.pid").exists():  # written once it listens
                assert server.poll() is None
                time.sleep(0.01)
            yield ask
        finally:
            server.terminate()


def test_nginx_serves_the_rules(ask_nginx):
    expected = {
        "/v/a.html?q=1": (301, "/v/new/page.html?q=1#ubuntu-20-04"),
        "/v/c.html": (410, None),
        "/v/notes/any.html": (410, None),
        "/v/d.html": (301, "https://example.org/?q=%24uri"),
        "/v/e.html": (301, "/v/%24uri%201.html"),
        "/v/old/": (301, "/v/new/index.html"),
        "/v/new/page.html": (404, None),
        "/was%20here/x/a%20b/c%0A.html?q=/1": (301, "/v/a%20b/c%0A.html?q=/1"),
    } | {f"/v/{quote(name)}.html": (301, "/v/index.html") for name in ODD}
    assert {path: ask_nginx(path) for path in expected} == expected
