"""The repository's address on GitHub or GitLab: making URLs to files, and recognising them."""

import re
from urllib.parse import quote

_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git|git\+ssh)://(?:.*@)?(?P<host>[\w.-]+)(?P<port>:\d+)?/"
    r"|(?:[^/]*@)?(?P<ssh_host>[\w-]+(?:\.[\w-]+)+):/?)"
    r"(?P<project>[\w.~%+-]+(?:/[\w.~%+-]+?)+?)(?:\.git)?/*(?:[?#].*)?"
)


def web_address(remote: str) -> str | None:
    """The web address of a git remote, without credentials. A local remote has none."""
    match = _REMOTE.fullmatch(remote.strip())
    if match is None:
        return None
    if match["scheme"] in ("http", "https"):
        return f"{match['scheme']}://{match['host']}{match['port'] or ''}/{match['project']}"
    return f"https://{match['host'] or match['ssh_host']}/{match['project']}"


class Hosting:
    def __init__(self, url: str, ref: str, branch: str) -> None:
        """Links made here point at `ref`; URLs to `branch` mean the working tree."""
        self.url, self.ref, self.branch = url, ref, branch
        host, _, project = url.partition("://")[2].partition("/")
        self.is_gitlab = "gitlab" in host
        roots = [rf"(?:www\.)?{re.escape(host)}/{re.escape(project)}(?:/-)?/(?:blob|tree|raw|edit)"]
        if host == "github.com":
            roots.append(rf"raw\.githubusercontent\.com/{re.escape(project)}")
        self._own_url = re.compile(
            rf"(?i:https?://(?:{'|'.join(roots)}))/(?:HEAD|(?:refs/heads/)?{re.escape(branch)})/"
        )

    def file_url(self, path: str, *, folder: bool = False, ref: str | None = None) -> str:
        """Text that gets committed should pass `ref=hosting.branch`, or it goes stale."""
        view = ("-/" if self.is_gitlab else "") + ("tree" if folder else "blob")
        return f"{self.url}/{view}/{quote(ref or self.ref)}/{quote(path)}".rstrip("/")

    def lines_fragment(self, first: int, last: int) -> str:
        if first == last:
            return f"L{first}"
        return f"L{first}-{last}" if self.is_gitlab else f"L{first}-L{last}"

    def own_prefix(self, url: str) -> str | None:
        """The part of `url` before the path, if it names a file on the default branch."""
        match = self._own_url.match(url)
        return match and match[0]
