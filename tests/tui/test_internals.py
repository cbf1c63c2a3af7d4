"""Textual's private names. `test_app.py` covers the quiet crash."""

from textual.message_pump import active_app

from soccerbet_tui.tui.app import SoccerbetApp
from soccerbet_tui.tui.kit import internals
from soccerbet_tui.tui.kit.dialogs import Confirm
from soccerbet_tui.tui.kit.plot import Plot
from soccerbet_tui.tui.kit.widgets import Pane
from tests.tui.driving import drive_screen
from tests.tui.weekend import opened


def test_a_character_becomes_its_keys_name():
    names = [internals.key_name(key) for key in ("?", "x", "ctrl+b")]
    assert names == ["question_mark", "x", "ctrl+b"]


def test_an_app_can_be_active_before_it_runs(workspace):
    app = SoccerbetApp(workspace)
    with internals.active(app):
        assert active_app.get() is app


def test_remapping_leaves_the_declared_keys_as_they_were(workspace):
    workspace.update_settings(keys={"app.week": "f5"})
    bindings = internals.declared_bindings(SoccerbetApp(workspace))
    assert [binding.key for binding in bindings[:2]] == ["W", "L"]


async def test_the_screen_and_its_toasts_are_read_as_text(workspace):
    async with drive_screen(workspace, Confirm("Sure?", "Yes."), (80, 24)) as user:
        user.app.notify("Saved [U21].")
        await user.settle()
        lines = internals.screen_lines(user.screen)
        assert [len(line) for line in lines] == [80] * 24
        assert any("Sure?" in line for line in lines)
        assert internals.toast_texts(user.app) == ["Saved [U21]."]


async def test_styles_are_parsed_before_a_widget_is_made(workspace):
    async with drive_screen(workspace, Confirm("Sure?", "Yes.")) as user:
        assert ".plot--axis" not in user.app.stylesheet.rules_map
        internals.parse_styles(user.app, Plot)
        assert ".plot--axis" in user.app.stylesheet.rules_map
        assert not user.screen.query("Tooltip")


async def test_a_plot_may_be_closed_as_it_mounts(workspace):
    async with drive_screen(workspace, Confirm("Sure?", "Yes.")) as user:
        user.screen.query_one(Pane).mount(plot := Plot(None))
        await plot.remove()
        await user.settle()
        assert user.app.return_code is None


async def test_a_dialog_is_drawn_before_its_backdrop(friday):
    async with opened(friday) as user:
        drawn = []
        user.app._display = lambda screen, update: drawn.append((screen, update))
        await user.press("?")
        first, *_, last = (update for screen, update in drawn if screen is user.screen and update)
        box = user.screen.box.region
        assert first.spans == [(y, box.x, box.right) for y in box.line_range]
        assert last.region == user.screen.region
        assert "1 Fixtures" in user.text
