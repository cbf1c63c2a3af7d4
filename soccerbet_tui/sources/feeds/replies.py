"""How a download ends: in a whole reply, or in a plain cause."""

from collections.abc import Mapping
from enum import Enum, auto
from http import HTTPStatus
from typing import NamedTuple

from soccerbet_tui.core.errors import UserError


class FailureCause(Enum):
    MISSING = auto()
    UNREACHABLE = auto()
    BUSY = auto()
    CUT_OFF = auto()
    STALLED = auto()
    REFUSED = auto()  # Or anything else that asking again would not change.


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    def __repr__(self) -> str:
        return f"Reply({self.status})"  # A server may repeat the key.


class DownloadError(UserError):
    """Its text never holds an address's query, and it has no other exception behind it."""

    def __init__(self, cause: FailureCause, text: str, reply: Reply | None = None) -> None:
        super().__init__(text)
        self.cause = cause
        self.reply = reply

    @property
    def is_uncharged(self) -> bool:
        """Whether the request was surely not served. A server may fail after it has charged."""
        if self.cause is FailureCause.BUSY:
            return self.reply is None or self.reply.status == HTTPStatus.TOO_MANY_REQUESTS
        return self.cause is FailureCause.UNREACHABLE
