"""The settings file, which users may also edit by hand."""

import os
import re
import threading
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import tomli_w

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.core.settings.values import plain_setting, read_setting

_DEFAULTS = Settings()
_SECRET_NAME = re.compile(r"api.?key|alert.?url|password|secret|token", re.IGNORECASE)


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._last: tuple[object, Settings] = (None, _DEFAULTS)

    def read(self) -> Settings:
        """Parsed again only when the file has changed."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return _DEFAULTS
        stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        if stamp != self._last[0]:
            try:
                values = tomllib.loads(self.path.read_text("utf-8-sig"))
                settings = Settings(**{name: _read(name, v) for name, v in values.items()})
            except (ValueError, UserError) as error:
                raise UserError(f"Fix {self.path}: {error}") from None
            self._last = (stamp, settings)
        return self._last[1]

    def change(self, change: Callable[[Settings], Settings]) -> Settings:
        with self._lock:
            before = self.read()
            after = change(before)
            if after != before:
                self._write(after)
            return after

    def _write(self, settings: Settings) -> None:
        # Defaults stay out of the file, so that a better default reaches everyone.
        names = [f.name for f in fields(settings)]
        changed = [n for n in names if getattr(settings, n) != getattr(_DEFAULTS, n)]
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.path.with_suffix(f".{os.getpid()}.tmp")
        draft.touch(mode=0o600)  # It may hold an API key.
        try:
            with draft.open("wb") as file:
                tomli_w.dump({name: plain_setting(settings, name) for name in changed}, file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)


def _read(name: str, value: object) -> Any:
    """No message repeats a value from the file, since any of them may be a misplaced secret."""
    if isinstance(value, Mapping):
        _check_table(name, value)
    try:
        return read_setting(name, value)
    except UserError as error:
        raise UserError(re.sub(r"(?<=: )'.*'", "A value", str(error))) from None


def _check_table(heading: str, table: Mapping[str, object]) -> None:
    """In TOML, a line added at the end of the file falls under the last heading."""
    for name, value in table.items():
        is_setting = name in vars(_DEFAULTS) and not heading.startswith("model_options")
        if is_setting or _SECRET_NAME.search(name):
            raise UserError(
                f"{name} is under [{heading}]. Move its line to the top of the file, "
                "above every [heading]."
            )
        if isinstance(value, Mapping):
            _check_table(f"{heading}.{name}", value)
