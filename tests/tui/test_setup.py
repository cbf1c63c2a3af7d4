"""The welcome, downloads, imports and settings."""

import pytest

from soccerbet_tui.services.files.aliases import list_aliases, questions
from soccerbet_tui.services.preferences import NAMES
from soccerbet_tui.tui.setup.setting_list import SETTINGS
from tests.odds_replies import book, event, result
from tests.server import reply, stall
from tests.tui.weekend import opened, season, store_weekend

KEY = "0f3c9a7be41d48c2a6b5e7d901c2f4ab"


async def test_the_first_run_downloads_and_sets_up(workspace, server, rows):
    server.serve("mmz4281/2526/E0.csv", season().rpartition("E1,")[0].encode())
    async with opened(workspace, size=(80, 24)) as user:
        await user.press("enter", "space", "enter")
        assert "private individuals" in user.text
        await user.press("enter")
        assert "missing" in user.screen.list.text
        await user.press("enter")
        assert (user.toasts, "Try the demo" in user.text) == ("", False)  # Nothing in its way.
        await user.press("space", "enter", *"€250", "up", "up", *"euros", "down", "down", "enter")
        assert "Currency: Use a three-letter code" in user.text
        await user.press("ctrl+u", *"eur", "enter", "enter", "enter")
        assert "Ashford" in user.text
        assert "bank €250.00" in user.text
    assert (workspace.settings.leagues, workspace.settings.books) == (("E0",), ("bet365",))
    assert rows("balance") == [{"account": "Bet365", "balance": "250.00", "open": "0.00"}]


async def test_the_welcome_funds_every_chosen_account_and_asks_for_commission(
    workspace, rows, tmp_path
):
    (file := tmp_path / "season.csv").write_text(season())
    async with opened(workspace, size=(80, 24)) as user:
        await user.press("down", "enter")
        user.screen.fields.set_text("path", str(file))
        await user.press("enter")
        await user.press("enter")
        assert "1 of 2" in user.text
        for name in ("bet365", "coral", "smarkets"):
            await user.press(*name, "tab", "ctrl+u")
        await user.press("enter")
        assert "The free feed has no prices from Coral, Smarkets." in user.text
        await user.press(*"250", "enter", "enter", *"100", "enter", *"60%", "enter")
        assert "Smarkets commission: Commission must be under 50%" in user.text
        assert rows("balance") == []
        await user.press("ctrl+u", "2", "enter")
        assert "bank £350.00" in user.text
    assert workspace.settings.commissions == {"smarkets": 0.02}
    assert [(row["account"], row["balance"]) for row in rows("balance")] == [
        ("Bet365", "250.00"),
        ("Smarkets", "100.00"),
    ]


async def test_first_run_to_first_bet_takes_twenty_keys_at_most(workspace, server, rows):
    """With three bookmakers and an exchange, and a stake that the app suggests."""
    server.serve("mmz4281/2526/E0.csv", season(score=",").rpartition("E1,")[0].encode())
    workspace.update_settings(model="market")
    steps = [
        ["enter", "space", "enter"],  # A league.
        ["enter", "enter"],  # The terms, and the download's report.
        ["space"] * 4 + ["enter"],
        [*"250", "ctrl+a", "enter"],
        ["b", "enter"],
    ]
    keys = [key for step in steps for key in step]
    async with opened(workspace, size=(80, 24)) as user:
        for key in keys:
            await user.press(key)
    assert len(keys) <= 20
    assert workspace.settings.books == ("bet365", "betfair", "betfred", "betvictor")
    [bet] = rows("bet", "list")
    assert (bet["home"], bet["selection"], bet["account"]) == ("Corby", "home", "Bet365")
    assert sum(float(row["balance"]) + float(row["open"]) for row in rows("balance")) == 1000


async def test_with_no_bookmaker_ticked_the_funded_accounts_stand_in(workspace, server, rows):
    server.serve("mmz4281/2526/E0.csv", season().rpartition("E1,")[0].encode())
    async with opened(workspace, size=(80, 24)) as user:
        for key in [*["enter"] * 5, "down", "down", *"40", *["enter"] * 6]:
            await user.press(key)
        assert "bank £40.00" in user.text and user.screen is user.app.main
    assert ([row["account"] for row in rows("balance")], workspace.settings.books) == (
        ["Betfred"],
        (),
    )


async def test_a_failed_download_says_why_and_files_do_instead(workspace, server, tmp_path):
    server.serve("mmz4281/2526/E0.csv", reply(503))
    (file := tmp_path / "my files.csv").write_text(season())
    async with opened(workspace) as user:
        await user.press("enter", "enter", "enter")
        assert "503" in user.screen.message.text
        assert "try the demo" in user.screen.message.text
        await user.press("enter", *"nowhere.csv", "enter")
        assert "No such file" in user.text
        user.screen.fields.set_text("path", f"'{file}'")
        await user.press("enter")
        assert "4 results" in user.text
        await user.press("enter")  # Only what has been shown is imported.
        await user.press("escape", "escape", "1")
        assert "2 Ashford v Belmont" in user.text


async def test_the_welcome_hands_over_to_the_demo(workspace, demo_folder):
    async with opened(workspace) as user:
        await user.press("G", "enter")
    assert (user.app.successor.demo, user.app.successor.folder) == (True, demo_folder)


@pytest.mark.parametrize("keys", ["boOa[]0@,./rRcT3b", "tttt2jkgG4zzu"])
async def test_every_key_is_safe_in_an_empty_app(workspace, keys):
    async with opened(workspace, size=(80, 24)) as user:
        await user.press("escape", *keys)
        assert "No league is followed" in user.text
        assert user.toasts


async def test_a_stalled_download_can_be_cancelled(workspace, server):
    store_weekend(workspace)
    workspace.update_settings(terms_shown=True)
    server.serve("mmz4281/2526/E0.csv", stall)
    async with opened(workspace) as user:
        await user.press("r", "j", wait=False)
        assert "2 Corby v Denholm" in user.text
        while "Downloading" not in user.text:
            await user.pilot.pause(0.05)
        await user.press("escape")
        assert "cancelled" in user.toasts


async def test_live_prices_are_bought_only_on_a_yes_and_an_unsure_club_is_asked_once(
    workspace, server
):
    store_weekend(workspace, score=",")
    clubs = ("Riverside Athletic", "Corby")
    events = [
        event(
            book("coral", result(1.7, 3.7, 4.6, clubs=clubs)),
            clubs=clubs,
            kickoff="2026-02-11T20:00:00Z",
        )
    ]
    server.serve("sports", reply(200, [], x_requests_remaining=500, x_requests_last=0))
    server.serve("sports/soccer_epl/odds", reply(200, events, x_requests_remaining=494))
    workspace.update_settings(leagues=("E0",))
    async with opened(workspace, "2026-02-06T18:00") as user:
        await user.press("R")
        assert "the-odds-api.com" in user.toasts
        workspace.update_settings(odds_api_key=KEY)
        await user.press("R")
        assert "6 credits" in user.text
        assert "500" in user.text
        await user.press("enter", "escape")
        assert server.paths == ["sports"]
        await user.press("R")
        await user.press("y")
        assert "Which club is Riverside Athletic" in user.text
        await user.press("enter")
        assert "1 name?" in user.text
        await user.press("c", *"ashford", "enter")
        assert questions(workspace) == []
        assert [alias.club for alias in list_aliases(workspace)] == ["Ashford"]


async def test_a_bad_file_is_named_with_its_cause(workspace, tmp_path):
    store_weekend(workspace)
    (file := tmp_path / "page.csv").write_text("<html>Not found</html>")
    async with opened(workspace) as user:
        await user.press("i")
        user.screen.fields.set_text("path", str(file))
        await user.press("enter")
        assert "page.csv: failed" in user.text


def test_every_setting_can_be_reached():
    own_panes = {"books", "commissions", "keys"}
    remembered = {"terms_shown", "last_league", "last_match"}
    assert {name.partition(".")[0] for name in SETTINGS} == set(NAMES) - own_panes - remembered


async def test_settings_are_checked_saved_and_take_effect(workspace):
    store_weekend(workspace)
    async with opened(workspace) as user:
        await user.press("S", "enter")
        assert (user.app.theme, workspace.settings.theme) == ("light", "light")
        user.screen.preferences.go_to("min_edge")
        await user.press("enter", *"lots", "enter")
        assert "is not a share" in user.text and "min_edge" not in user.text
        await user.press("ctrl+u", *"9%", "enter")
        user.screen.preferences.go_to("odds_api_key")
        await user.press("enter", *KEY)
        assert KEY[:8] not in user.text
        await user.press("enter", "2", "space", "enter", *"1.5%", "enter")
        assert KEY[:8] not in user.text
        settings = workspace.settings
        assert (settings.min_edge, settings.odds_api_key) == (0.09, KEY)
        assert (settings.books, settings.commissions) == (("bet365",), {"bet365": 0.015})
        await user.press("x", "escape")
        assert workspace.settings.commissions == {}
        assert "No value in 3" in user.text


async def test_leagues_are_ticked_and_a_models_options_listed(workspace):
    store_weekend(workspace)
    workspace.update_settings(leagues=("E0",))
    async with opened(workspace, size=(80, 24)) as user:
        await user.press("S")
        user.screen.preferences.go_to("leagues")
        await user.press("enter", "tab", "tab", "enter")
        assert workspace.settings.leagues == ("E1",)
        user.screen.preferences.go_to("model_options.poisson")
        await user.press("enter")
        assert user.line("Defaults: days=365")
        await user.press(*"days=200", "enter")
        assert workspace.settings.model_options == {"poisson": {"days": "200"}}


async def test_a_key_can_be_remapped_but_not_onto_another(workspace):
    store_weekend(workspace)
    async with opened(workspace, size=(80, 24)) as user:
        await user.press("S", "3", "enter", "j", "enter")
        assert "j is taken" in user.text
        await user.press("ctrl+u", *"x f5", "enter", "escape")
        assert "x bet" in user.text
        await user.press("b")
        assert "Account" not in user.text
    async with opened(workspace) as user:
        await user.press("f5")
        assert "Account" in user.text
