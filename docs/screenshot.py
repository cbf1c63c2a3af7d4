"""Remake docs/screenshot.svg from the demo: `python docs/screenshot.py`."""

import asyncio
import re
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from soccerbet_tui.services.demo.opening import open_demo
from soccerbet_tui.tui.app import SoccerbetApp

MOMENT = datetime(2026, 3, 6, 19, tzinfo=UTC)  # A Friday, with the weekend priced.
SIZE = (132, 34)


async def capture(folder: Path) -> str:
    workspace = open_demo(folder, MOMENT)
    workspace.update_settings(timezone="Europe/London")
    app = SoccerbetApp(workspace)
    async with app.run_test(size=SIZE) as pilot:
        await pilot.pause(0.5)
        while app.running_jobs:
            await pilot.pause(0.5)
        tipped = [fixture.match for fixture in app.main.round.fixtures if fixture.tier]
        for match in tipped[:1]:
            app.main.go_to(match.league, match.date, match.match_id)
        await pilot.pause(0.5)
        svg = app.export_screenshot()
    workspace.close()
    return svg


def self_contained(svg: str) -> str:
    """Without the web fonts, and with spaces kept by viewers that would collapse them."""
    svg = re.sub(r"\s*@font-face \{.*?\}|\s*<!--.*?-->", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", "Fira Code, Menlo, Consolas, monospace")
    return svg.replace("<text ", '<text xml:space="preserve" ')


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        drawing = self_contained(asyncio.run(capture(Path(scratch))))
    Path(__file__).with_suffix(".svg").write_text(drawing, "utf-8")
