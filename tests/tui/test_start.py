"""The first paint, and rounds that the worker reads."""

import os
import pickle
import re
import shutil
import subprocess
import sys
import threading

import pytest

from soccerbet_tui.core.markets.selections import HOME
from soccerbet_tui.core.prices.value import Tier
from soccerbet_tui.services.week.first_look import first_look
from soccerbet_tui.services.week.rounds import warm
from soccerbet_tui.services.week.views import EVERYTHING
from soccerbet_tui.services.worker.server import Server
from soccerbet_tui.tui import lazy
from soccerbet_tui.tui.app import SoccerbetApp
from tests.tui.driving import Driver, ServerInAThread, drive
from tests.tui.weekend import FRIDAY, opened, replaying, store_weekend

_LAUNCH = """
import sys
from soccerbet_tui.cli.main import main
from soccerbet_tui.tui import launch
load = launch._load_textual
launch._PATIENCE_SECONDS = 60
def load_and_listen():
    load()
    from soccerbet_tui.tui.main.screen import MainScreen
    begin = MainScreen._load_services
    def report(screen):
        print(screen.match.list.text, *sys.modules, file=sys.__stdout__, flush=True)
        begin(screen)
    MainScreen._load_services = report
launch._load_textual = load_and_listen
main()
"""


@pytest.fixture(autouse=True)
def weekend(workspace):
    store_weekend(workspace)
    warm(replaying(workspace))


def launched(keys, first=""):
    """What is shown and loaded at the first paint."""
    command = [sys.executable, "-X", "utf8", "-c", first + _LAUNCH, "--as-of", FRIDAY]
    headless = {"TEXTUAL_DRIVER": "textual.drivers.headless_driver:HeadlessDriver"}
    environment = os.environ | headless | {"TEXTUAL_PRESS": keys}
    done = subprocess.run(
        command, env=environment, check=True, timeout=120, capture_output=True, encoding="utf-8"
    )
    return done.stdout


def test_the_first_paint_needs_no_service_and_every_screen_then_opens(workspace):
    printed = launched("wait:300,b,escape,T,wait:300,L,B,S,W,colon,escape,question_mark,escape,q")
    assert "%" in printed
    slow = ("services.week.rounds", "services.ledger.recording", "core.ledger.bets")
    assert not {"numpy", "textual.command", *(f"soccerbet_tui.{x}" for x in slow)} & {
        *printed.split()
    }
    assert not (workspace.folder / "errors.log").exists()


@pytest.mark.parametrize("leagues", [("E0",), ()])
def test_the_other_screens_load_with_no_key_and_garbage_is_then_collected(workspace, leagues):
    if not leagues:  # The welcome screen then covers the main one.
        workspace.close()
        shutil.rmtree(workspace.folder)
    on_loading = """
import gc, sys
from soccerbet_tui.tui.tuning import TunedApp
def report(app, _):
    print("collects", gc.isenabled(), file=sys.__stdout__)
    app.exit()
TunedApp._preloaded = report
"""
    assert "collects True" in launched("", on_loading)


def test_the_app_opens_although_textual_needs_more_than_is_stood_in_for():
    lacking = "from soccerbet_tui.tui import launch; del launch._STAND_INS['textual.command'].Hit"
    assert "textual.command" in launched("wait:300,q", lacking).split()


def test_the_app_opens_although_the_worker_finds_the_model_gone(workspace):
    workspace.update_settings(model="vanished")
    launched("wait:300,q")
    assert workspace.settings.model == "blend"


async def test_a_change_since_the_workers_first_look_is_shown(workspace):
    look = pickle.loads(pickle.dumps(first_look(replaying(workspace))))
    assert [fixture.tier for fixture in look.round.fixtures] == [None, Tier.VALUE]
    workspace.update_settings(min_edge=0.5)
    async with drive(SoccerbetApp(replaying(workspace), look=look)) as user:
        assert [fixture.tier for fixture in user.screen.round.fixtures] == [None, None]


async def test_the_cursor_moves_while_the_services_load(workspace, monkeypatch):
    loaded = threading.Event()
    monkeypatch.setattr(lazy, "load_services", loaded.wait)
    app = SoccerbetApp(replaying(workspace))
    app.worker.launch = ServerInAThread
    async with app.run_test(size=(120, 40)) as pilot:
        user = Driver(pilot)
        await user.press("j", wait=False)
        assert user.line("2 Corby v Denholm") and "form" not in user.text
        loaded.set()
        await user.settle()
        assert user.line("form L / -")


async def test_a_week_asked_for_while_the_services_load_is_shown(workspace, monkeypatch):
    workspace.update_settings(leagues=("E0", "E1"), last_league=EVERYTHING)
    loaded, begun = threading.Event(), threading.Event()
    monkeypatch.setattr(lazy, "load_services", loaded.wait)
    serve = Server.serve
    monkeypatch.setattr(Server, "serve", lambda server: begun.wait() and serve(server))
    app = SoccerbetApp(replaying(workspace))
    app.worker.launch = ServerInAThread
    async with app.run_test(size=(120, 40)) as pilot:
        user = Driver(pilot)
        await user.press("[", wait=False)
        loaded.set()
        while app.main.jobs.is_running("services"):
            await pilot.pause()
        begun.set()
        await user.settle()
        assert user.line("Belmont Corby")


def test_the_slip_does_not_wait_for_the_slow_libraries():
    script = "import sys, soccerbet_tui.tui.lazy as lazy; lazy.SlipScreen; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "httpx"} & {*loaded}


async def test_a_narrow_week_of_all_leagues_keeps_days_times_and_chances(workspace):
    workspace.update_settings(leagues=("E0", "E1"), last_league=EVERYTHING)
    async with opened(workspace, size=(80, 24)) as user:
        assert user.line("Sat 7 Feb") and user.line("Sun 8 Feb")
        assert re.search(r"\d\d \d\d \d\d ◆", user.line("15:00 Corby Denholm"))


async def test_a_bet_does_not_wait_for_the_round_to_be_read_again(workspace):
    async with opened(workspace) as user:
        screen = user.screen
        screen.match.selection = HOME
        workspace.update_settings(min_edge=0.5)
        user.app.data_changed()
        screen.catch_up()
        assert screen.jobs.is_running("round")
        assert screen._pick() and screen.match.fixture.settings.min_edge == 0.5


async def test_the_week_of_all_leagues_is_read_by_the_worker(workspace):
    workspace.update_settings(leagues=("E0", "E1"))
    async with opened(workspace) as user:
        user.screen.go_to(EVERYTHING)
        assert user.screen.fixtures.list.text == "Reading the matches…"
        await user.settle()
        assert len(user.screen.round.fixtures) == 3
        await user.press("]", "]")
        assert "No matches here" in user.screen.fixtures.list.text


async def test_keys_typed_ahead_reach_panes_and_rows_that_come_a_frame_later(workspace):
    async with opened(workspace) as user:
        await user.press("T", "3")
        assert user.screen.focused is user.screen.places
        await user.press("W", "/", *"belmont v corby", "enter")
        assert user.screen.match.fixture.match.title == "Belmont v Corby"
