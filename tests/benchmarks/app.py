"""The app's speed as a user meets it: the real command, in a pseudo-terminal.

A time runs from starting the process, or from writing a key, until the text that answers it has
been read. It needs a system with pseudo-terminals.
"""

import atexit
import fcntl
import os
import pty
import re
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.simulated.files import World, season_files

AS_OF = "2026-02-06T17:00"
BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    BINDINGS = [("q", "quit"), ("j", "answer")]
    def action_answer(self):
        self.query_one(Static).update("moved")
    def compose(self):
        yield Static("ready")
Bare().run()
"""
PRICED = r"\d\d\.\d%"
MATCH_DRAWN = "goals|fair price"  # The last line of the match pane.
ESCAPE = "\x1b[27u"  # Unlike a lone ESC byte, this needs no wait to be recognised.
_REPORT = "esc close"
_BYTECODE = tempfile.TemporaryDirectory()
_WEIGHT = Path(_BYTECODE.name, "weight")
_WEIGH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss}")
sys.exit(bool(status))
"""
_UNUSED_SERVICES = ("ODDS_API", "POLYMARKET", "OPENFOOTBALL_TEXT", "INTERNATIONALS")
_WATCH_SECONDS = 5
DOWNLOADED = ("N1", "B1", "P1", "T1", "G1")


def environment(football_data="http://127.0.0.1:9"):
    return os.environ | {
        # An installed package has its bytecode, whatever this shell says.
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": os.environ.get("PYTHONPYCACHEPREFIX") or _BYTECODE.name,
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "SOCCERBET_FOOTBALL_DATA_URL": football_data,
        "SOCCERBET_OPENFOOTBALL_URL": football_data,
        **{f"SOCCERBET_{name}_URL": "http://127.0.0.1:9" for name in _UNUSED_SERVICES},
    }


def weighed(command):
    """The command under a small parent, since a child's peak memory starts at its parent's size."""
    return [sys.executable, "-S", "-c", _WEIGH, _WEIGHT, *command]


def last_weighed():
    """That command's seconds and peak MB."""
    seconds, peak = map(float, _WEIGHT.read_text().split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


class Terminal:
    def __init__(self, command, football_data="http://127.0.0.1:9", size=(120, 40)):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.seen = ""
        self._since = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment(football_data)
        )
        os.close(theirs)
        atexit.register(self.process.kill)

    def shows(self, pattern):
        """Whether this text has been drawn since the last key."""
        return re.search(pattern, re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", self.seen))

    def wait_for(self, pattern, patience=120):
        """Seconds from the last key, or from the start, until this text appeared."""
        while not self.shows(pattern):
            if not self._read(patience):
                raise TimeoutError(f"{pattern!r} never appeared after: {self.seen[-300:]!r}")
        return time.perf_counter() - self._since

    def press(self, keys, answer):
        self.seen, self._since = "", time.perf_counter()
        os.write(self._ours, keys.encode())
        return self.wait_for(answer, patience=5)

    def rest(self, quiet=0.1, at_most=120):
        """Until nothing has been drawn for a while."""
        end = time.perf_counter() + at_most
        while time.perf_counter() < end and self._read(min(quiet, at_most)):
            pass

    def close(self):
        os.write(self._ours, b"\x11" if "-m" in self.process.args else b"q")
        self.rest(quiet=5)
        self.process.wait()
        os.close(self._ours)
        assert self.process.returncode == 0, self.seen[-500:]

    def _read(self, patience):
        try:
            ready = select.select([self._ours], [], [], patience)[0]
            text = os.read(self._ours, 1 << 20).decode(errors="replace") if ready else ""
        except OSError:  # The app has gone.
            return False
        self.seen += text
        return bool(text)


def launch(folder, as_of, weigh=False, **options):
    command = [sys.executable, "-m", "soccerbet_tui", "--data-dir", str(folder), "--as-of", as_of]
    return Terminal(weighed(command) if weigh else command, **options)


def warmed(folder, as_of, **options):
    """The app once its forecasts and its track record are worked out."""
    app = launch(folder, as_of, **options)
    app.wait_for(r"a month|no track record|no tips")
    app.rest(quiet=1)
    return app


def first_paint(folder, as_of=AS_OF, runs=9):
    """Median seconds to a priced week, and to a bare Textual app's first paint, run in turn."""
    warmed(folder, as_of).close()
    ours, bare = [], []
    for _ in range(runs + 1):
        for times, terminal, painted in (
            (ours, partial(launch, folder, as_of), PRICED),
            (bare, partial(Terminal, [sys.executable, "-c", BARE]), "ready"),
        ):
            app = terminal()
            times.append(app.wait_for(painted))
            app.close()
    return statistics.median(ours[1:]), statistics.median(bare[1:])


def bare_key(repeats=15):
    """Median seconds for a bare Textual app to redraw one word."""
    app, times = Terminal([sys.executable, "-c", BARE]), []
    app.wait_for("ready")
    for _ in range(repeats):
        app.rest(quiet=0.05)
        times.append(app.press("j", "moved"))
    app.close()
    return statistics.median(times)


def key_times(folder, as_of=AS_OF, repeats=5):
    """Each kind of key's times in seconds, and the app's peak memory in MB."""
    steps = {
        "cursor move": [("j", MATCH_DRAWN)] * 3 + [("k", MATCH_DRAWN)] * 3,
        "change of week": [("[", "‹"), ("]", "‹")],
        "change of league": [(".", "‹"), (",", "‹")],
        "match tab": [("t", "chance"), ("t", "margin"), ("\x1b[D", "chance"), ("\x1b[D", "take")],
        "clubs tab": [("\x1b[D", "model"), ("\x1b[D", r"rest \d"), ("tt", "take")],
        "table, then club": [("T", "pts"), ("\r", "Results"), ("W", "Fixtures")],
        "ledger": [("L", "Ledger"), ("W", "Fixtures")],
        "lab": [("B", "Lab"), (ESCAPE, "Fixtures")],
        "table": [("T", "pts"), ("W", "Fixtures")],
        "settings": [("S", "Currency"), ("W", "Fixtures")],
        "slip": [("b", "Account"), (ESCAPE, "Fixtures")],
        "price grid": [("p", "Prices on"), (ESCAPE, "Fixtures")],
        "movement": [("M", "Movement on"), (ESCAPE, "Fixtures")],
        "watch": [("w", "Budget"), (ESCAPE, "Fixtures")],
        "find": [("/", "Find a match"), (ESCAPE, "Fixtures")],
        "leagues": [("l", "country"), (ESCAPE, "Fixtures")],
        "palette": [(":", "Commands"), (ESCAPE, "Fixtures")],
        "help": [("?", "glossary"), (ESCAPE, "Fixtures")],
    }
    app = warmed(folder, as_of, weigh=True)
    app.press("[", "‹"), app.press("0g", "‹"), app.rest(quiet=1)
    times = {name: [] for name in steps}
    for name, presses in steps.items():
        for keys, answer in presses * repeats:
            times[name].append(app.press(keys, answer))
            app.rest(quiet=0.2)
    app.close()
    return times, last_weighed()[1]


def busy_key_times(folder, as_of=AS_OF):
    """Cursor moves and changes of tab during a backtest, a refresh and a watch, on a copy."""
    with tempfile.TemporaryDirectory() as scratch, mirror(Path(scratch), as_of) as address:
        copy = shutil.copytree(folder, Path(scratch) / "data")
        workspace = Workspace(copy)
        leagues = dict.fromkeys((*workspace.settings.leagues, *DOWNLOADED))
        workspace.update_settings(leagues=tuple(leagues), terms_shown=True, last_match="")
        app = warmed(copy, as_of, football_data=address)
        app.press("B", "Lab"), app.rest()
        app.press("\x12W", "Fixtures")
        times = {"during a backtest": _moves_until_idle(app)}
        app.press("r", "Downloading")
        times["during a refresh"] = _moves_until_idle(app)
        app.close()
        workspace.update_settings(last_match="")
        app = warmed(copy, as_of, football_data=address)
        workspace.update_settings(watching=True)
        times["during a watch"] = _moves_until_idle(app, at_least=_WATCH_SECONDS)
        app.close()
    return times


def _moves_until_idle(app, at_least=0):
    """A watch shows no spinner, so it is given some seconds."""
    times, idle, end = [], 0, time.perf_counter() + at_least
    moved = rf"{MATCH_DRAWN}|╭─ 2 [\s\S]*╯"  # An alert may cover the pane's last line.
    steps = [("t", "chance"), ("\x1b[D", "take"), ("j", moved), ("k", moved)]
    while idle < 2 * len(steps):
        for key, answer in steps:
            times.append(app.press(key, f"{answer}|{_REPORT}"))
            app.rest(at_most=0.1)
            is_busy = time.perf_counter() < end or app.shows("[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏]")
            idle = 0 if is_busy else idle + 1
            if app.shows(_REPORT):
                times += _close_report(app)
                break
    return times


def _close_report(app):
    """It takes the keys, so the next would be timed to whatever is drawn behind it."""
    times = [app.press(ESCAPE, r"Fixtures[\s\S]*Bankroll")]
    if app.shows("chance"):
        times.append(app.press("\x1b[D", "take"))
    return times


@contextmanager
def mirror(scratch, as_of):
    now = parse_moment(as_of)
    site = scratch / "site"
    for name, raw in season_files(World(list(DOWNLOADED)), range(now.year - 5, now.year + 1), now):
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(raw)

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
