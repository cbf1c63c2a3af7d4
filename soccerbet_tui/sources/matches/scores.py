"""The scores and statistics in a table of matches."""

import math
import re
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from soccerbet_tui.core.competitions.matches import Score
from soccerbet_tui.core.competitions.statistics import STATISTICS
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.core.questions import ImportAnswer, Question
from soccerbet_tui.core.text import quoted
from soccerbet_tui.sources.matches.layouts import SIDES, WORDS
from soccerbet_tui.sources.tables.cells import is_blank, parse_number, read_numbers
from soccerbet_tui.sources.tables.columns import Columns

_MOST_GOALS = 99
_SCORE = re.compile(r"(\d\d?) ?[-–—:x] ?(\d\d?)(?: ?\(\d\d? ?[-–:] ?\d\d?\))?", re.ASCII)
_TO_COME = re.compile(r"[-–: ]*|vs?\.?|tbd", re.IGNORECASE)
_ABOUT_GOALS = re.compile("goal|score|result|gol|placar|but|tore", re.IGNORECASE)
_ONLY_THE_WINNER = {"", *"HDA1X2"}


class NoScore(Enum):
    TO_COME = auto()
    CALLED_OFF = auto()
    UNREADABLE = auto()


def read_scores(columns: Columns) -> list[Score | NoScore]:
    has_goals = columns.has("home_goals") or columns.has("away_goals")
    if has_goals and "score" not in columns.chosen:
        return list(map(_from_goals, columns["home_goals"], columns["away_goals"]))
    for place in columns.places.get("score", ()):
        if not {cell.upper() for cell in columns.peek(place)} <= _ONLY_THE_WINNER:
            return list(map(_from_text, columns.take(place)))
        if not any(columns.peek(place)):
            columns.read.add(place)
    return [NoScore.TO_COME] * len(columns.table)


def ask_about_goals(columns: Columns) -> None:
    """Raises if only one side's goals have a column."""
    for side, other in (SIDES, SIDES[::-1]):
        if columns.has(f"{other}_goals") and not columns.has(f"{side}_goals"):
            choices = [
                ImportAnswer(quoted(title), "column", f"{side}_goals={title}")
                for place, title in columns.unread().items()
                if place != columns.place(f"{other}_goals") and _holds_goals(columns.peek(place))
            ]
            if choices and "score" not in columns.chosen:
                raise Question(f"Which column has the {side} side's goals?", choices)


def ask_about_scores(columns: Columns) -> None:
    """For a table in which no score was read: raises if an unread column looks like scores."""
    if columns.places.get("score") == []:  # The user has said that there are none.
        return
    for place, title in columns.unread().items():
        cells = [cell for cell in columns.peek(place) if not is_blank(cell)]
        # A time such as 15:00 is no score.
        if cells and all(
            _SCORE.fullmatch(cell) and len(cell.replace(" ", "")) < 4 for cell in cells
        ):
            choice = ImportAnswer("it has the scores", "column", f"score={title}")
        elif _ABOUT_GOALS.search(title) and _holds_goals(cells):
            choice = ImportAnswer("it has the home side's goals", "column", f"home_goals={title}")
        else:
            continue
        raise Question(
            f"No score was read, but the column {quoted(title)} looks like results.",
            [choice, ImportAnswer("these are fixtures", "column", "score=")],
        )


def read_statistics(columns: Columns) -> dict[str, Floats]:
    """Home and away, row for row. NaN where unknown."""
    found = [name for name in STATISTICS if columns.has(f"home_{name}", f"away_{name}")]
    places = [columns.places[f"{side}_{name}"][0] for name in found for side in SIDES]
    columns.read.update(places)
    values = columns.table.numbers(places, read_numbers).reshape(len(columns.table), len(found), 2)
    statistics = {name: values[:, at] for at, name in enumerate(found)}
    place = columns.place("half_time_score")
    if "half_time" not in found and place is not None and place not in columns.read:
        scores = map(_from_text, columns.take(place))
        pairs = [(math.nan, math.nan) if isinstance(each, NoScore) else each for each in scores]
        statistics["half_time"] = np.array(pairs, float).reshape(-1, 2)
    return statistics


def _holds_goals(cells: list[str]) -> bool:
    filled = {cell for cell in cells if not is_blank(cell)}
    return bool(filled) and all(isinstance(_from_goals(cell, cell), tuple) for cell in filled)


@lru_cache(maxsize=1024)
def _from_goals(home: str, away: str) -> Score | NoScore:
    goals = parse_number(home), parse_number(away)
    if all(0 <= number <= _MOST_GOALS and number.is_integer() for number in goals):
        return int(goals[0]), int(goals[1])
    if not all(map(math.isnan, goals)):
        return NoScore.UNREADABLE
    return _no_score(home or away)


def _from_text(text: str) -> Score | NoScore:
    parts = _SCORE.fullmatch(text)
    return (int(parts[1]), int(parts[2])) if parts else _no_score(text)


def _no_score(text: str) -> NoScore:
    if is_blank(text) or _TO_COME.fullmatch(text):
        return NoScore.TO_COME
    return NoScore.CALLED_OFF if WORDS["called_off"].fullmatch(text) else NoScore.UNREADABLE
