"""Screens, help, the palette, and what happens when things go wrong."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from soccerbet_tui.services.week.rounds import warm
from soccerbet_tui.tui import keymap, lazy
from soccerbet_tui.tui.app import SoccerbetApp
from soccerbet_tui.tui.main.screen import MainScreen
from tests.tui.weekend import FRIDAY, opened, replaying, store_weekend


@pytest.fixture(autouse=True)
def weekend(workspace):
    store_weekend(workspace)


async def test_any_screen_leads_to_any_other_and_escape_leads_home(workspace):
    async with opened(workspace) as user:
        for key, name in zip(
            "LBTSL", ("Ledger", "Lab", "Table", "Settings", "Ledger"), strict=True
        ):
            await user.press(key)
            assert isinstance(user.screen, getattr(lazy, f"{name}Screen"))
        await user.press("escape")
        assert user.screen is user.app.main
        await user.press(*"LBTSWLW")
        assert user.app.screen_stack == [user.app.main]


async def test_a_screen_first_opens_with_the_styles_that_restyling_would_give(workspace):
    async with opened(workspace) as user:
        for key in "WLBTSbp?":
            await user.press(key)
            nodes = user.screen.walk_children(with_self=True)
            styles = [node.styles.get_rules() for node in nodes]
            user.app.stylesheet.update_nodes(nodes)
            assert [node.styles.get_rules() for node in nodes] == styles, key
            await user.press("escape")


async def test_the_help_lists_the_keys_and_a_glossary(workspace):
    workspace.update_settings(keys={"week.find": "ctrl+f"})
    async with opened(workspace) as user:
        await user.press("?")
        text = user.screen.list.text
        assert "ctrl+f  Find a club's match" in text
        assert all(f"\n{word}\n" in text for word in ("Edge", "CLV", "Kelly", "Handicap"))


async def test_the_palette_runs_the_main_screens_actions_from_anywhere(workspace):
    async with opened(workspace) as user:
        await user.press("L", "ctrl+p", *"previous round", "enter")
        assert "30 Jan-2 Feb" in user.text
        await user.press(":", *"theme term", "enter", ":", *"back up", "enter")
        assert "Your records are saved" in user.toasts
    assert SoccerbetApp(workspace).theme == "terminal"


async def test_without_colour_the_cursor_and_value_still_show(workspace, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(workspace) as user:
        assert user.screen.get_style_at(15, 3).reverse
        assert not user.screen.get_style_at(15, 4).reverse
        assert "◆" in user.line("15:00 Corby")


async def test_a_settings_file_broken_by_hand_is_reported_and_survived(workspace):
    async with opened(workspace) as user:
        file = workspace.folder / "settings.toml"
        good = file.read_text()
        file.write_text("min_edge = ")
        user.app.look_for_changes()
        await user.press("j", "]", "t", "b", "S")
        assert "settings.toml" in user.toasts
        file.write_text(good)
        await user.press("W")
        assert "2 Corby v Denholm" in user.text


async def test_a_crash_shows_a_sentence_and_no_key(workspace, monkeypatch, capsys):
    workspace.update_settings(odds_api_key="k3ysecret")

    def fail(self):
        raise ValueError(self.workspace.settings.odds_api_key)

    monkeypatch.setattr(MainScreen, "action_find", fail)
    with pytest.raises(ValueError, match="k3ysecret"):
        async with opened(workspace) as user:
            await user.press("/")
    shown = capsys.readouterr().err
    assert "Something went wrong" in shown
    assert "Traceback" not in shown
    assert "k3ysecret" not in shown + (workspace.folder / "errors.log").read_text()


def test_the_first_paint_is_priced_and_needs_no_numpy(workspace):
    warm(replaying(workspace))
    script = f"""
import os, sys
from pathlib import Path
from soccerbet_tui.core.clock import parse_moment
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.app import MainScreen, SoccerbetApp
def report(screen):
    print(screen.match.list.text, "numpy" in sys.modules, file=sys.__stdout__, flush=True)
    os._exit(0)
MainScreen._load_services = report
SoccerbetApp(Workspace(Path(sys.argv[1]), parse_moment("{FRIDAY}"))).run(headless=True)
"""
    command = [sys.executable, "-X", "utf8", "-c", script, str(workspace.folder)]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert "%" in printed
    assert printed.endswith("False\n")


def test_the_launcher_paints_takes_keys_and_quits(workspace):
    """In a process of its own, as it changes the interpreter's settings."""
    command = [sys.executable, "-m", "soccerbet_tui", "--as-of", FRIDAY]
    headless = {"TEXTUAL_DRIVER": "textual.drivers.headless_driver:HeadlessDriver"}
    environment = os.environ | headless | {"TEXTUAL_PRESS": "wait:300,j,q"}
    subprocess.run(command, env=environment, check=True, timeout=120)
    assert workspace.settings.last_match == "E0:2025-26:corby:denholm:1"
    assert not (workspace.folder / "errors.log").exists()


def test_the_manual_names_every_binding():
    lazy.preload()
    manual = (Path(__file__).parents[2] / "docs" / "keys.md").read_text("utf-8")
    assert [name for name in keymap.remappable() if f"`{name}`" not in manual] == []
