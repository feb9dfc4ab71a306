"""The one value for something that cannot be told from the repository."""

from typing import NamedTuple


class Unknown(NamedTuple):
    """Why a link, page or setting cannot be judged."""

    reason: str
    setting: str = ""
    """The setting that would settle it, if there is one."""


class Unlikely(Unknown):
    """A reason that seldom holds, so that the link gets a warning."""

    __slots__ = ()
