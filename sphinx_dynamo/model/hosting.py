"""The repository's address on its host: making URLs to files, and recognising them."""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple
lazy from urllib.parse import quote, unquote

from sphinx_dynamo.model import paths

_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git|git\+ssh)://(?:.*@)?(?P<host>[\w.-]+)(?P<port>:\d+)?/"
    r"|(?:[^/]*@)?(?P<ssh_host>[\w-]+(?:\.[\w-]+)+):/?)"
    r"(?P<project>[\w.~%+-]+(?:/[\w.~%+-]+?)+?)(?:\.git)?/*(?:[?#].*)?"
)
# ssh.github.com and altssh.gitlab.com serve port 443; github.com-work is an alias in ~/.ssh/config.
_PUBLIC_SSH_HOST = re.compile(
    r"(?:.+\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)(?:[-_].*)?"
)
_AZURE_SSH_PROJECT = re.compile(r"v3/([^/]+/[^/]+)/([^/]+)")
_LINES = re.compile(r"L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?")
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_RENDERED_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".org", ".csv", ".tsv", ".ipynb")

HOST_PAGE = re.compile(
    r"\.\./\.\./((?:-|actions|activity|archive|attestations|blame|blob|branches|codespaces|commits?"
    r"|community|compare|contribute|contributors|deployments|discussions|edit|find|forks?|generate"
    r"|graphs|issues|labels|merge_requests|milestones?|network|new|packages|pipelines|pkgs|projects"
    r"|pulls?|pulse|raw|releases|search|security|settings|stargazers|subscription|tags|tarball|tree"
    r"|watchers|wikis?|workflows|zipball)(?:[/?#].*)?)"
)
"""Climbing out of `blob/BRANCH/` reaches the host's own pages about the repository."""


class Forge(Enum):
    """The software of a host, which decides the form of its URLs."""

    GITHUB = auto()
    GITLAB = auto()
    GITEA = auto()
    BITBUCKET = auto()
    AZURE = auto()


def web_address(remote: str) -> str | None:
    """The web address of a git remote, without credentials. A local one or an alias has none."""
    match = _REMOTE.fullmatch(remote.strip())
    if match is None:
        return None
    host, project = match["host"] or match["ssh_host"], match["project"]
    if match["scheme"] in ("http", "https"):
        return f"{match['scheme']}://{host}{match['port'] or ''}/{project}"
    if public := _PUBLIC_SSH_HOST.fullmatch(host):
        return f"https://{public[1]}/{project}"
    azure = _AZURE_SSH_PROJECT.fullmatch(project)
    if azure and host.endswith((".azure.com", ".visualstudio.com")):
        return f"https://dev.azure.com/{azure[1]}/_git/{azure[2]}"
    is_alias = not re.fullmatch(r"[a-zA-Z]+|\d+", host.rpartition(".")[2]) or "." not in host
    return None if is_alias else f"https://{host}/{project}"


@cache
def forge_of(url: str) -> Forge | None:
    """What serves a web address; None for a host whose URLs to files we cannot make.

    A company's own host is taken for GitHub, whose URLs GitLab and Gitea also answer.
    """
    host, _, project = url.lower().partition("://")[2].partition("/")
    if "/_git/" in project:
        return Forge.AZURE
    if host == "bitbucket.org":
        return Forge.BITBUCKET
    if re.search(r"bitbucket|\.(sr\.ht|googlesource\.com|amazonaws\.com)$", host):
        return None
    if "gitlab" in host:
        return Forge.GITLAB
    return Forge.GITEA if re.search("codeberg|gitea|forgejo", host) else Forge.GITHUB


@cache
def _own_url(url: str, branch: str) -> re.Pattern[str]:
    host, _, project = url.partition("://")[2].partition("/")
    views = "(?:/-)?/(?:blob|tree|raw|edit|src)(?:/branch)?"
    roots = [rf"(?:www\.)?{re.escape(host)}/{re.escape(project)}{views}"]
    if host == "github.com":
        roots.append(rf"raw\.githubusercontent\.com/{re.escape(project)}")
        viewers = r"colab\.research\.google\.com|nbviewer\.(?:jupyter\.)?org"
        roots.append(rf"(?:{viewers})/github/{re.escape(project)}/blob")
    return re.compile(
        rf"(?i:https?://(?:{'|'.join(roots)}))/(?:HEAD|(?:refs/heads/)?{re.escape(branch)})/"
    )


class Hosting(NamedTuple):
    """Links made here point at `ref`; URLs to `branch` mean the working tree."""

    url: str
    ref: str
    branch: str

    @property
    def forge(self) -> Forge | None:
        return forge_of(self.url)

    @property
    def is_gitlab(self) -> bool:
        return self.forge is Forge.GITLAB

    def file_url(
        self,
        path: str,
        *,
        folder: bool = False,
        ref: str | None = None,
        query: str = "",
        fragment: str = "",
    ) -> str:
        """The URL of a file. A fragment such as `L3-L9` is put in the host's own form.

        Text that gets committed should pass `ref=hosting.branch`, or it goes stale.
        """
        ref, lines = ref or self.ref, _LINES.fullmatch(fragment)
        if self.forge is Forge.AZURE:
            version = ("GC" if _COMMIT.fullmatch(ref) else "GB") + quote(ref)
            url = f"{self.url}?path=/{quote(path)}&version={version}"
            if lines:
                url += f"&line={lines[1]}&lineEnd={int(lines[2] or lines[1]) + 1}"
                return url + "&lineStartColumn=1&lineEndColumn=1&lineStyle=plain&_a=contents"
            return f"{url}&anchor={quote(fragment)}" if fragment else url
        url = f"{self.url}/{self._view(ref, folder)}/{quote(ref)}/{quote(path)}".rstrip("/")
        if lines and not query and paths.suffix(path).lower() in _RENDERED_SUFFIXES:
            query = _SOURCE_VIEW.get(self.forge, "")  # the rendered view has no line anchors
        if lines and self.forge is not Forge.GITHUB:
            fragment = self._host_lines(int(lines[1]), int(lines[2] or lines[1]))
        return f"{url}{query}#{quote(fragment, safe='/:')}" if fragment else url + query

    def lines_fragment(self, first: int, last: int) -> str:
        """The fragment that `file_url` takes for a range of lines."""
        if first == last:
            return f"L{first}"
        return f"L{first}-{last}" if self.is_gitlab else f"L{first}-L{last}"

    def own_prefix(self, url: str) -> str | None:
        """The part of `url` before the path, if it names a file on the default branch."""
        match = _own_url(self.url, self.branch).match(url)
        return match and match[0]

    def bare_path(self, url: str) -> str | None:
        """What follows the repository's address in a GitHub URL, without query or fragment."""
        start, rest = url[: len(self.url)], url[len(self.url) :]
        if self.forge is not Forge.GITHUB or start.lower() != self.url.lower():
            return None
        path = re.split("[?#]", rest)[0]
        return unquote(path).strip("/") if path[:1] in ("", "/") else None

    def _view(self, ref: str, folder: bool) -> str:
        if self.forge is Forge.GITEA and _COMMIT.fullmatch(ref):
            return "src/commit"
        if self.forge is Forge.GITEA and ref == self.branch:
            return "src/branch"
        if self.forge in (Forge.GITEA, Forge.BITBUCKET):
            return "src"
        view = "tree" if folder else "blob"
        return f"-/{view}" if self.is_gitlab else view

    def _host_lines(self, first: int, last: int) -> str:
        if self.forge is Forge.BITBUCKET:
            return f"lines-{first}" if first == last else f"lines-{first}:{last}"
        return self.lines_fragment(first, last)


_SOURCE_VIEW: frozendict[Forge | None, str] = frozendict(
    {Forge.GITHUB: "?plain=1", Forge.GITLAB: "?plain=1", Forge.GITEA: "?display=source"}
)
