import pandas as pd
import pytest

from soccerbet_tui.core.competitions.cutoff import round_start
from soccerbet_tui.services.files.importing import import_paths
from soccerbet_tui.services.lab.systems import saved_systems
from soccerbet_tui.store.imported_models import imported_models
from soccerbet_tui.tui.kit.spans import plain
from soccerbet_tui.tui.lab.screen import LabScreen
from tests.evaluation.priced_league import as_csv, league_rows
from tests.listings import store_matches
from tests.tui.driving import drive_screen
from tests.tui.test_import_screen import choose, reading, said

TO_THE_RULE = ["down", "down", *"2019-07-01", "down", "down", "down", *"bet365", "down"]
AWAY = ["right"] * 6


async def build_the_idea(user):
    await user.press(*TO_THE_RULE, *AWAY)
    await user.press("ctrl+n", *"odds", "enter", "3", "enter")
    await user.press("ctrl+n", *"last_result", "enter", "left", "enter")
    assert user.screen.sheet.texts["where"] == "odds >= 3, last_result = L"
    await user.press("enter")


def counted_with_pandas(seasons):
    """Away sides at 3.00 or more whose latest match before the round was lost."""
    found = set()
    for season in seasons:
        season = season[["Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG", "B365A"]]
        season = season.assign(day=pd.to_datetime(season.Date, dayfirst=True)).sort_values("day")
        loser = season.HomeTeam.where(season.FTHG < season.FTAG)
        loser = loser.fillna(season.AwayTeam.where(season.FTHG > season.FTAG))
        for match in season[season.B365A >= 3].itertuples():
            club, cutoff = match.AwayTeam, pd.Timestamp(round_start(match.day.date()))
            own = (season.HomeTeam == club) | (season.AwayTeam == club)
            if list(loser[own & (season.day < cutoff)].tail(1)) == [club]:
                found.add((str(match.day.date()), f"{match.HomeTeam} v {club}"))
    return found


def listed(user):
    pages = user.screen.results._tabs["bets"]
    rows = [row for page in range(len(pages)) for row in pages[page].table.rows]
    return {(row.cells[0].text, plain(row.cells[1])) for row in rows}


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_a_system_is_built_saved_opened_and_removed_by_keyboard(workspace, size):
    seasons = [league_rows(years=(year,)) for year in (2023, 2024)]
    store_matches(workspace, as_csv([*seasons[0], *seasons[1]]))
    workspace.update_settings(model="market")
    expected = counted_with_pandas(map(pd.DataFrame, seasons))
    async with drive_screen(workspace, LabScreen(workspace), size) as user:
        assert "Options" in user.text
        assert "Seed" not in user.text
        await build_the_idea(user)
        assert listed(user) == expected
        assert f"{len(expected)} bets" in user.text
        assert "CLV" in user.line("before 20")
        assert "Luck alone" in user.text
        await user.press("s", *"Hurt [/]", "enter")
        [system] = saved_systems(workspace)
        await user.press("e", *"month = 9", "enter")
        assert "in your 2 tries" in user.text
        await user.press("o")
        assert "away, odds >= 3, last_result = L" in user.text
        await user.press("enter")
        assert user.screen._trial().strategy == system.trial.strategy
        await user.press("ctrl+o")
        await user.press("ctrl+d", "enter")
        assert saved_systems(workspace) == []


async def test_the_labs_bets_equal_a_count_from_the_real_files(workspace, real_data):
    folder = real_data / "football-data" / "mmz4281"
    files = [folder / season / "E0.csv" for season in ("2223", "2324", "2425")]
    import_paths(workspace, files)
    async with drive_screen(workspace, LabScreen(workspace)) as user:
        await build_the_idea(user)
        assert listed(user) == counted_with_pandas(map(pd.read_csv, files))


async def test_the_import_screen_takes_a_sheet_as_a_model(workspace, tmp_path):
    text = "Date,Home,Away,p_home,p_draw,p_away\n2025-09-06,Elm,Fir,50%,30%,20%\n"
    async with reading(workspace, tmp_path / "mine.csv", text) as user:
        assert "It holds forecasts" in said(user) and "--as-model" not in said(user)
        await choose(user, "Options…")
        user.screen.fields.set_text("as_model", "mine")
        await user.press("enter")
        assert "1 forecast for the model mine" in said(user)
        assert imported_models(workspace.records) == []
        while user.screen.focused is not user.screen.steps:
            await user.press("tab")
        await user.press("enter")
        assert [model.name for model in imported_models(workspace.records)] == ["mine"]
