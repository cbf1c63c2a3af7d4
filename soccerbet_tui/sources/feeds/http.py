"""Downloads, one at a time, that end in a whole reply or a plain cause."""

import logging
import os
import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Self
from urllib.request import getproxies, proxy_bypass

import httpx
from socksio import SOCKSError

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.text import quoted
from soccerbet_tui.sources.feeds.hosts import Host
from soccerbet_tui.sources.feeds.replies import DownloadError, FailureCause, Reply

MAX_BYTES = 20_000_000
PATIENCE_SECONDS = 10.0
RETRY_SECONDS = (0.5, 2.0)
_LEAST_BYTES_A_SECOND = 2_000
_LONGEST_WAIT_SECONDS = 30
_MOST_REDIRECTS = 3
_TICK_SECONDS = 0.1


# The causes worth a retry, and how many files in a row must meet one for the host to be down.
_DOWN_AFTER = {
    FailureCause.UNREACHABLE: 1,
    FailureCause.STALLED: 3,
    FailureCause.BUSY: 6,
    FailureCause.CUT_OFF: 6,
}


class _HideKey(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = re.sub(r"(?i)(apikey=)[^&\s]+", r"\1***", record.getMessage()), ()
        return True


# The first logs each address, and the second each reply's headers.
for _logger in ("httpx", "httpcore.http11"):
    logging.getLogger(_logger).addFilter(_HideKey())


@dataclass
class _Transfer:
    url: httpx.URL = field(repr=False)
    received: int = 0
    abandoned: bool = False
    outcome: Future[Reply | DownloadError] = field(default_factory=Future)


class Downloader:
    """`tick` is called while waiting, and may raise to cancel."""

    def __init__(self, host: Host, tick: Callable[[], None], key: str = "") -> None:
        self._host = host
        self._tick = tick
        self._key = {"apiKey": key} if key else {}
        self._base = _base_address(host)
        self._failures: list[DownloadError] = []  # The latest files in a row with one cause.
        self._client = _client_for(httpx.URL(self._base))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._client.close()

    def get(self, path: str, query: Mapping[str, str] | None = None, paid: bool = False) -> Reply:
        """A `paid` request is never repeated if the first might have been charged."""
        last = self._failures[-1] if self._failures else None
        if last and len(self._failures) >= _DOWN_AFTER[last.cause]:
            raise DownloadError(last.cause, str(last))
        pauses = list(RETRY_SECONDS)
        while isinstance(outcome := self._attempt(path, query or {}), DownloadError):
            is_repeat = last is not None and last.cause is outcome.cause
            can_help = outcome.is_uncharged if paid else outcome.cause in _DOWN_AFTER
            asked_for = _retry_after(outcome.reply)
            if is_repeat or not can_help or not pauses or asked_for > _LONGEST_WAIT_SECONDS:
                earlier = self._failures if is_repeat else []
                self._failures = [*earlier, outcome] if outcome.cause in _DOWN_AFTER else []
                raise outcome
            self._pause(max(pauses.pop(0), asked_for))
            if outcome.cause is FailureCause.STALLED:
                pauses.clear()
        self._failures = []
        return outcome

    def _pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._tick()
            time.sleep(min(left, _TICK_SECONDS))

    def _attempt(self, path: str, query: Mapping[str, str]) -> Reply | DownloadError:
        """A thread does the blocking, so that a cancel or a slow drip is noticed at once."""
        self._tick()
        transfer = _Transfer(httpx.URL(f"{self._base}/{path}", params={**self._key, **query}))
        threading.Thread(target=self._run, args=(transfer,), daemon=True).start()
        started = time.monotonic()
        try:
            while not wait([transfer.outcome], _TICK_SECONDS).done:
                self._tick()
                allowed = 1.2 * PATIENCE_SECONDS + transfer.received / _LEAST_BYTES_A_SECOND
                if time.monotonic() - started > allowed:
                    return self._error(FailureCause.STALLED, "stalled, and the download timed out")
        finally:
            transfer.abandoned = True
        return transfer.outcome.result()

    def _run(self, transfer: _Transfer) -> None:
        outcome: Reply | DownloadError
        try:
            outcome = self._follow(transfer)
        except (httpx.ConnectError, httpx.ProxyError, httpx.ConnectTimeout, SOCKSError) as error:
            how = " through your proxy" if _proxy_for(transfer.url) else ""
            outcome = self._error(
                FailureCause.UNREACHABLE, f"could not be reached{how} ({_reason(error)})"
            )
        except httpx.TimeoutException:
            outcome = self._error(FailureCause.STALLED, "stalled, and the download timed out")
        except httpx.HTTPError:
            outcome = self._error(FailureCause.CUT_OFF, "cut off its reply before the end")
        except Exception as error:  # Its text, or its frames' variables, may hold the key.
            outcome = self._error(
                FailureCause.REFUSED, f"could not be read ({type(error).__name__})"
            )
        transfer.outcome.set_result(outcome)

    def _follow(self, transfer: _Transfer) -> Reply | DownloadError:
        for _ in range(_MOST_REDIRECTS + 1):
            with self._client.stream("GET", transfer.url) as response:
                if response.next_request is None:
                    return self._read(response, transfer)
                target = response.next_request.url
            if self._key:
                return self._error(
                    FailureCause.REFUSED, "redirected the request, which was not followed"
                )
            if target.path != transfer.url.path:
                where = quoted(target.path)
                return self._error(
                    FailureCause.MISSING, f"does not have it: it redirects to {where}"
                )
            if not _same_site(transfer.url, target):
                return self._error(
                    FailureCause.REFUSED, f"redirects to another site, {quoted(target.host)}"
                )
            transfer.url = target
        return self._error(FailureCause.REFUSED, "redirects in a loop")

    def _read(self, response: httpx.Response, transfer: _Transfer) -> Reply | DownloadError:
        too_large = self._error(FailureCause.REFUSED, f"sent more than {MAX_BYTES // 10**6} MB")
        if int(response.headers.get("content-length", 0)) > MAX_BYTES:
            return too_large
        chunks = []
        for chunk in response.iter_bytes():
            transfer.received += len(chunk)
            if transfer.received > MAX_BYTES or transfer.abandoned:
                return too_large
            chunks.append(chunk)
        reply = Reply(response.status_code, response.headers, b"".join(chunks))
        if reply.status != httpx.codes.OK:
            cause, what = _meaning(reply.status)
            return self._error(cause, f"{what} (HTTP {reply.status})", reply)
        # With no stated length, a dropped connection looks like the end of the file.
        framed = {"content-length", "transfer-encoding"} & set(response.headers)
        if not framed and not reply.body.endswith((b"\n", b"]", b"}", b">")):
            return self._error(FailureCause.CUT_OFF, "cut off its reply before the end")
        return reply

    def _error(self, cause: FailureCause, what: str, reply: Reply | None = None) -> DownloadError:
        return DownloadError(cause, f"{self._host.name} {what}", reply)


def _base_address(host: Host) -> str:
    address = os.environ.get(host.variable, "").strip().rstrip("/") or host.address
    try:
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and url.host and not url.query:
            return str(url)
    except httpx.InvalidURL:
        pass
    raise UserError(f"{host.variable} must be an address such as {host.address}.")


def _client_for(url: httpx.URL) -> httpx.Client:
    """The proxy is chosen here, since httpx fails on some usual entries in NO_PROXY."""
    try:
        transport = httpx.HTTPTransport(proxy=_proxy_for(url))
    except (ValueError, httpx.InvalidURL):  # Its text may hold the proxy's password.
        raise UserError(
            f"The proxy in {url.scheme.upper()}_PROXY or ALL_PROXY cannot be used. Give an address "
            "that starts with http://, https:// or socks5://."
        ) from None
    except OSError:
        raise UserError("The certificates in SSL_CERT_FILE cannot be read.") from None
    agent = {"User-Agent": f"soccerbet-tui/{version('soccerbet-tui')}"}
    return httpx.Client(headers=agent, timeout=PATIENCE_SECONDS, transport=transport)


def _proxy_for(url: httpx.URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()) or proxy_bypass(url.host):
        return None
    # Desktops write socks:// for SOCKS 5.
    return re.sub("^socks://", "socks5://", proxy) if "://" in proxy else f"http://{proxy}"


def _same_site(source: httpx.URL, target: httpx.URL) -> bool:
    here, there = (
        (url.scheme, url.host.removeprefix("www."), url.port) for url in (source, target)
    )
    return here == there


def _meaning(status: int) -> tuple[FailureCause, str]:
    if status in (300, 404, 410):
        return FailureCause.MISSING, "does not have it"
    if status == 429:
        return FailureCause.BUSY, "has had too many requests"
    if status in (408, 500, 502, 503, 504):
        return FailureCause.BUSY, "is unavailable"
    return FailureCause.REFUSED, "refused the request"


def _reason(error: Exception) -> str:
    text = str(error).casefold()
    if isinstance(error, httpx.ProxyError | SOCKSError):
        return "the proxy refused"
    if isinstance(error, httpx.ConnectTimeout):
        return "timed out"
    if "certificate" in text:
        return "its certificate is not trusted"
    return "connection refused" if "refused" in text else "are you online?"


def _retry_after(reply: Reply | None) -> float:
    """The seconds that the server asks for, as a number or as a date."""
    asked = reply.headers.get("retry-after", "").strip() if reply else ""
    try:
        if asked.isdecimal():
            return float(asked)
        return (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError, OverflowError):
        return 0.0
