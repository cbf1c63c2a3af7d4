from soccerbet_tui.tui.table.screen import TableScreen
from tests.listings import store_matches
from tests.tui.driving import drive_screen

RESULTS = """Div,Date,HomeTeam,AwayTeam,FTHG,FTAG
{0},06/09/2025,Ajax [U21],Corby,3,0
{0},13/09/2025,Belmont,Ajax [U21],1,1
{0},20/09/2025,Corby,Belmont,0,1
"""


async def test_it_shows_standings_ratings_and_chances(workspace):
    store_matches(workspace, RESULTS.format("E0"))
    async with drive_screen(workspace, TableScreen(workspace, "E0"), size=(80, 24)) as user:
        await user.settle()
        assert user.line("WD").split()[1:3] == ["1", "Ajax"]
        assert "%" in user.line("DW")
        assert "Rating: Ajax [U21]" in user.text
        await user.press("j")
        assert "Rating: Belmont" in user.text


async def test_a_split_league_keeps_its_table_and_says_why_it_has_no_chances(workspace):
    store_matches(workspace, RESULTS.format("E0"))
    store_matches(workspace, RESULTS.format("SC0"))
    async with drive_screen(workspace, TableScreen(workspace, "E0"), size=(120, 40)) as user:
        await user.press("l")
        await user.type("scot")
        await user.press("enter")
        assert "splits in two" in user.text
        assert "%" not in user.line("DW")


async def test_an_empty_league_says_which_key_fills_it(workspace):
    async with drive_screen(workspace, TableScreen(workspace, "E0"), size=(80, 24)) as user:
        assert "press r" in user.text
