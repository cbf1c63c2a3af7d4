import asyncio
import subprocess
import sys

from soccerbet_tui.services.ledger.accounts import deposit
from soccerbet_tui.tui.app import SoccerbetApp
from tests.ledgers import load_fixtures
from tests.tui.driving import drive


async def test_a_bet_added_on_the_command_line_appears_in_a_running_app(workspace):
    load_fixtures(workspace)
    deposit(workspace, "Coral", 100_00)
    bet = ["bet", "outside", "Elm v Fir", "draw", "--odds", "3", "--stake", "12.34"]
    command = [sys.executable, "-m", "soccerbet_tui", *bet, "--account", "Coral"]
    async with drive(SoccerbetApp(workspace)) as user:
        assert "Elm v Fir" not in user.text
        await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
        async with asyncio.timeout(30):
            while "Elm v Fir" not in user.text:
                await user.pilot.pause(0.05)
        assert "£12.34" in user.line("Elm v Fir")
