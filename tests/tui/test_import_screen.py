"""The one import screen, for bets and matches alike."""

from contextlib import asynccontextmanager

from soccerbet_tui.services.ledger.recording import count_bets, get_bet
from soccerbet_tui.store.matches import stored_leagues
from soccerbet_tui.tui.ledger.import_screen import ImportScreen
from tests.ledgers import money
from tests.tui.driving import drive_screen

SHEET = "Date,Match,Bet,Bookie,Odds,Stake,Result\n2025-09-06,Elm v Fir,home,Coral,2.00,{},{}\n"
RESULTS = "Div,Date,Hosts of the day,Away,Score,Weather\nE0,2025-09-06,Elm,Fir,2-1,wet\n"


@asynccontextmanager
async def reading(workspace, path, text=None):
    if text:
        path.write_text(text)
    async with drive_screen(workspace, lambda: ImportScreen(workspace), (80, 24)) as user:
        user.screen.fields.set_text("path", str(path))
        await user.press("enter")
        yield user


async def choose(user, label):
    """Opens a row of the list on the left."""
    rows = user.screen.reading
    while user.screen.focused is not rows:
        await user.press("tab")
    labels = [row.cells[0] for row in rows.rows if row.key is not None]
    await user.press("home", *["down"] * labels.index(label), "enter")


def said(user):
    return user.screen.findings.text


async def test_a_column_of_bets_is_mapped_and_a_question_answered(workspace, tmp_path):
    text = "Date,Match,Bet,Odds,Outlay of mine\n02/03/2026,Elm v Fir,home,2.1,10\n"
    async with reading(workspace, tmp_path / "bets.csv", text) as user:
        assert "failed" in said(user) and "--column" not in said(user)
        await choose(user, "Outlay of mine")
        await user.press(*"stake", "enter")
        assert "day-first" in said(user) and "--dates" not in said(user)
        await user.press("enter", "enter")
        assert count_bets(workspace) == 0
        await user.press("G", "enter")
        assert user.line("Would add 1 bet") and count_bets(workspace) == 0
        await user.press("enter", "enter")
    assert (count_bets(workspace), str(get_bet(workspace, 1).day)) == (1, "2026-02-03")


async def test_a_missing_column_is_asked_for_in_the_screens_words(workspace, tmp_path):
    text = "When,Match,Bet,Odds,Stake\n2026-03-02,Elm v Fir,home,2.1,10\n"
    async with reading(workspace, tmp_path / "bets.csv", text) as user:
        assert "the date. Press Enter on its heading. If the file lists matches" in said(user)
        await user.press("enter", *"date", "enter")
        assert user.line("Would add 1 bet")


async def test_a_column_of_matches_is_mapped_and_remembered(workspace, tmp_path, rows):
    async with reading(workspace, tmp_path / "a.csv", RESULTS) as user:
        await choose(user, "Hosts of the day")
        await user.press(*"home", "enter")
        assert "1 result, Premier League" in said(user) and "Weather" in said(user)
        assert user.line("Weather not read") and not stored_leagues(workspace.cache)
        await user.press("enter")
    later = RESULTS.replace("06,Elm,Fir", "13,Fir,Elm")
    async with reading(workspace, tmp_path / "b.csv", later) as user:
        await user.press("enter")
    assert [row["home"] for row in rows("matches")] == ["Elm", "Fir"]


async def test_a_file_that_is_in_already_can_be_mapped_further(workspace, tmp_path, rows):
    text = "Div,Date,Home,Away,Score,Flags A,Flags B\nE0,2025-09-06,Elm,Fir,2-1,7,3\n"
    async with reading(workspace, tmp_path / "a.csv", text) as user:
        await user.press("enter")
    async with reading(workspace, tmp_path / "a.csv") as user:
        assert "unchanged" in said(user)
        for heading, field in (("Flags A", "home_corners"), ("Flags B", "away_corners")):
            await choose(user, heading)
            await user.press(*field, "enter")
        await user.press("enter")
    assert [row["home_corners"] for row in rows("matches", "--details")] == ["7"]


async def test_a_word_is_explained(workspace, tmp_path):
    text = "League,Date,Home,Away,Score\nTop flight,2025-09-06,Elm,Fir,2-1\n"
    async with reading(workspace, tmp_path / "a.csv", text) as user:
        await choose(user, "Explain a word…")
        await user.press(*"Top", "tab", *"E0", "enter")
        assert "Top flight means E0" in user.screen.reading.text
        await user.press("enter")
    assert stored_leagues(workspace.cache) == ("E0",)


async def test_an_edited_sheet_shows_its_change_and_asks(workspace, tmp_path):
    async with reading(workspace, tmp_path / "bets.csv", SHEET.format(10, "W")) as user:
        await user.press("enter")
    async with reading(workspace, tmp_path / "bets.csv") as user:
        assert user.line("Nothing is new")
    async with reading(workspace, tmp_path / "bets.csv", SHEET.format(15, "W")) as user:
        assert "stake £10.00 → £15.00" in said(user)
        await user.press("down", "enter")
        assert "1 replaced" in said(user) and money(workspace) == {"Coral": (10_00, 0)}
        await user.press("enter")
    assert money(workspace) == {"Coral": (15_00, 0)}


async def test_what_is_imported_is_what_was_shown(workspace, tmp_path):
    async with reading(workspace, path := tmp_path / "bets.csv", SHEET.format(10, "W")) as user:
        path.write_text(SHEET.format(99, "W"))
        await user.press("enter")
    assert money(workspace) == {"Coral": (10_00, 0)}


async def test_an_answer_is_not_kept_for_another_file(workspace, tmp_path):
    async with reading(workspace, tmp_path / "a.csv", SHEET.format(10, "W")) as user:
        await user.press("enter")
    (other := tmp_path / "c.csv").write_text(SHEET.format(20, "W"))
    async with reading(workspace, tmp_path / "b.csv", SHEET.format(15, "W")) as user:
        await user.press("down", "enter", "tab", "ctrl+u", *str(other), "enter")
        assert "£10.00 → £20.00" in said(user) and user.line("Choose an answer")


async def test_a_folder_is_read_whole_and_its_questions_are_put_one_by_one(workspace, tmp_path):
    (folder := tmp_path / "files").mkdir()
    (folder / "a.csv").write_text(SHEET.format(10, "W"))
    (folder / "b.csv").write_text(SHEET.format(5, "L").replace("2025-09-06,Elm", "03/04/2025,Oak"))
    async with reading(workspace, folder) as user:
        assert count_bets(workspace) == 1 and user.line("Answer for b.csv")
        await user.press("enter")
        await user.press("down", "enter")
        await user.press("enter")
        assert user.answers
    assert money(workspace) == {"Coral": (5_00, 0)}


async def test_a_missing_file_is_named(workspace, tmp_path):
    async with reading(workspace, tmp_path / "none.csv") as user:
        assert "No such file" in said(user)
