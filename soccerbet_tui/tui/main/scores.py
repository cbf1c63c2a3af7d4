"""The scores tab: the score grid as a heat map."""

from textual.geometry import Size

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.probability.grid import ScoreGrid
from soccerbet_tui.tui.kit.columns import Column, Row, note
from soccerbet_tui.tui.kit.spans import Span, fit, fitting

COLUMNS = [Column()]

_MOST_GOALS = 7
_LABEL = 3


def score_rows(match: Match, grid: ScoreGrid, room: Size) -> list[Row]:
    """The last row and column take in all higher scores, so the cells add up to 100."""
    across = min(max((room.width - 2 - _LABEL) // 6, 4), _MOST_GOALS)
    down = min(max(room.height - 2, 4), _MOST_GOALS)
    down -= down == _MOST_GOALS and 2 * down - 2 <= room.height - 2 < 2 * down  # For taller cells.
    width = min(max((room.width - 2 - _LABEL) // across, 5), 12)
    height = 3 if room.height - 2 >= 3 * down else 2 if room.height - 2 >= 2 * down else 1
    cells = [[0.0] * across for _ in range(down)]
    for home in range(grid.size):
        for away in range(grid.size):
            cells[min(home, down - 1)][min(away, across - 1)] += grid.probability(home, away)
    hottest = max(map(max, cells))
    real = match.score and (min(match.score[0], down - 1), min(match.score[1], across - 1))

    axes = [Span(f"↓ {match.home}", "home"), Span(f"  → {match.away}", "away")]
    heading = fitting([(axes, 0), (Span("chance, %", "muted"), 1)], room.width - 2, "  ")
    rows = [note(fit(heading, room.width - 2))]
    tops = (Span(f"{_goals(away, across):>3} ".center(width), "away") for away in range(across))
    rows.append(Row("away", [[Span(" " * _LABEL), *tops]]))
    for home, chances in enumerate(cells):
        for line in range(height):
            written = line == (height - 1) // 2
            drawn = [Span((_goals(home, down) if written else "").ljust(_LABEL), "home")]
            for away, chance in enumerate(chances):
                text = f"{100 * chance:4.1f}" + ("*" if (home, away) == real else "")
                tone = f"heat-{round(9 * chance / hottest)}"
                drawn.append(Span((text if written else "").center(width), tone))
            rows.append(Row((home, line), [drawn]))
    return rows


def _goals(goals: int, shown: int) -> str:
    return f"{goals}+" if goals == shown - 1 else str(goals)
