"""What a model says of a match besides its probabilities, as labelled rows of plain text."""

from collections.abc import Sequence
from typing import NamedTuple

from soccerbet_tui.core.probability.forecast import Forecast
from soccerbet_tui.core.probability.grid import poisson_terms
from soccerbet_tui.core.text import counted

WIDEST_MARGIN = 4  # The spread of goal differences gathers wider ones at its ends.
_GOALS_SHOWN = 4
_BAR = 20

# Each of the regressions' inputs: its label, and how to word its first numbers.
_FEATURES = {
    "odds": ("Odds", "{:.2f} home points expected"),
    "form": ("Form", "{:+.2f} points a game to the home side"),
    "xg": ("xG", "{:+.2f} a game to the home side"),
    "squad": ("Squad term", "{:+.2f} to the home side"),
}


class DetailRow(NamedTuple):
    label: str
    text: str


def detail_rows(forecast: Forecast, home: str, away: str) -> list[DetailRow]:
    details = forecast.details
    rows = []
    if averages := details.get("averages"):
        rows += [_averages(home, *averages[:3]), _averages(away, *averages[3:])]
        if forecast.goals and forecast.grid:
            rows += [_goals(home, forecast.goals.home), _goals(away, forecast.goals.away)]
            score = forecast.grid.likeliest()
            chance = forecast.grid.probability(*score)
            rows.append(DetailRow("Likeliest score", f"{score[0]}-{score[1]}, {chance:.1%}"))
    if skills := details.get("skills"):
        for club, (mean, spread) in ((home, skills[:2]), (away, skills[2:])):
            rows.append(DetailRow(club, f"skill {mean:+.2f} ± {spread:.2f}"))
    if shares := details.get("goal_differences"):
        rows += _margins(shares, home, away)
    for key, (label, wording) in _FEATURES.items():
        if key in details:
            rows.append(DetailRow(label, wording.format(*details[key])))
    return rows


def _averages(club: str, scored: float, conceded: float, matches: float) -> DetailRow:
    over = counted(int(matches), "match", "matches")
    return DetailRow(club, f"scores {scored:.2f}, concedes {conceded:.2f} ({over})")


def _goals(club: str, rate: float) -> DetailRow:
    terms = poisson_terms(rate, _GOALS_SHOWN)
    cells = [f"{goals}: {chance:.0%}" for goals, chance in enumerate(terms)]
    return DetailRow(f"{club} goals", "  ".join([*cells, f"{_GOALS_SHOWN}+: {1 - sum(terms):.0%}"]))


def _margins(shares: Sequence[float], home: str, away: str) -> list[DetailRow]:
    """From the home side's widest win down to its heaviest defeat."""
    margins = [place - WIDEST_MARGIN for place, share in enumerate(shares) if share]
    rows = []
    for margin in range(max(margins), min(margins) - 1, -1):
        share = shares[margin + WIDEST_MARGIN]
        more = "+" if abs(margin) == WIDEST_MARGIN else ""
        label = f"{home if margin > 0 else away} by {abs(margin)}{more}" if margin else "Level"
        rows.append(DetailRow(label, f"{share:4.0%} {'█' * round(share * _BAR)}".rstrip()))
    return rows
