"""What finished matches say about their clubs: the prices, and the play.

Every array has a match at each place of its last axis. What is unknown is NaN.
"""

import numpy as np

from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.markets.registry import Market
from soccerbet_tui.core.probability.forecasts import Floats
from soccerbet_tui.models.default import outlook, tuning
from soccerbet_tui.models.default.outlook import DRAW, LEAN, TOTAL

_GOALS, _SHOTS = 0, 2  # Their places in `_play_surprise`.
_ROUT = 6.0  # A greater surprise than this counts for no more.
_NO_READING = 1e6  # A variance.

# Goals for each shot on target, shot, unit of xG and goal implied by 1X2 prices alone, before a
# league's own history has its say. These count for as much as `_PRIOR_GOALS` goals.
_USUAL_CONVERSION = np.array([[0.31], [0.11], [1.0], [1.0]])
_PRIOR_GOALS = np.array([[20.0], [20.0], [100.0], [300.0]])


class Evidence:
    """A match with prices is read from them, moved a little by its play. Others have only play."""

    def __init__(self, matches: MatchTable, lateness: Floats) -> None:
        self._prices, total_is_implied, late_move, self._play = _read(matches)
        self._priced = priced = ~np.isnan(self._prices[LEAN])
        self._has_shots = ~np.isnan(np.fmax.reduce(self._play[LEAN, 1:]))
        play = _play_surprise(self._play, self._prices)
        self._play_gain = (tuning.PLAY_GAIN[:, None] @ play)[:, 0]

        noise = tuning.NOISE[:, None] * (1 + tuning.LATE_NOISE[:, None] * lateness)
        noise[TOTAL] += tuning.IMPLIED_TOTAL_NOISE * total_is_implied
        spread = np.where(self._has_shots, tuning.SHOTS_NOISE[:, None], tuning.GOALS_NOISE[:, None])
        self._noise = np.where(priced, noise, [*spread, np.full(len(matches), _NO_READING)])

        form = tuning.FORM_MOVE[:, None] * late_move
        form[:DRAW] += (tuning.FORM_PLAY[:, None] @ play)[:, 0]
        self._change = np.vstack([form, late_move, play[:, _SHOTS], 0 * lateness]) * priced

    def against(self, rows: slice, expected: Floats) -> tuple[Floats, Floats, Floats]:
        """How far each match says that the filter was out, the variance of that, and what the
        match adds to its home club's form, habit and shooting."""
        priced = self._priced[rows]
        surprise = np.where(priced, self._prices[:, rows] - expected, 0.0)
        change = self._change[:, rows].copy()
        bounded = surprise / np.hypot(1, surprise / tuning.FORM_BOUND[:, None])
        change[: len(bounded)] += tuning.FORM_SURPRISE[:, None] * bounded
        noise = self._noise[:, rows] + tuning.SURPRISE_NOISE[:, None] * surprise**2
        surprise[:DRAW] += self._play_gain[:, rows]
        if not priced.all():
            play = _play_surprise(self._play[..., rows], expected)
            mixed = (tuning.PLAY_SHARES[:, None] @ play)[:, 0]
            from_play = np.where(self._has_shots[rows], mixed, play[:, _GOALS])
            np.copyto(surprise[:DRAW], from_play, where=~priced)
        return surprise, noise, change


def _play_surprise(play: Floats, expected: Floats) -> Floats:
    """How the lean and the total that goals, shots on target and shots show differ from these.

    xG replaces shots on target, and missing shots too. What is unknown is no surprise.
    """
    scale = np.exp(expected[TOTAL] / 2)
    leads, totals = play
    leans = leads * outlook.LEAN_PER_GOAL / scale - tuning.LEAD_SCALE[:, None] * expected[LEAN]
    surprise = np.array([leans, totals / (outlook.USUAL_TOTAL * scale**2) - 1])
    _, on_target, shots, xg = surprise.swapaxes(0, 1)
    np.copyto(on_target, xg, where=~np.isnan(xg))
    np.copyto(shots, xg, where=np.isnan(shots))
    return np.where(np.isnan(surprise[:, :3]), 0, surprise[:, :3].clip(-_ROUT, _ROUT))


def _read(matches: MatchTable) -> tuple[Floats, Floats, Floats, Floats]:
    """- The outlook at the close, or the early one where there is no close.
    - 1 where no totals price stands behind it.
    - The move from the early outlook to the closing one; 0 without both.
    - Home less away, then home plus away, of: goals, and shots on target, shots and xG as goals.
    """
    early, closing = matches.early, matches.closing
    early_total, closing_total = outlook.log_total(early), outlook.log_total(closing)
    has_early, has_close = early.backed_by(Market.RESULT), closing.covered
    early_totals, closing_totals = (each.backed_by(Market.TOTALS) for each in (early, closing))
    is_implied = ~(early_totals | closing_totals)
    total = np.where(closing_totals | (is_implied & has_close), closing_total, early_total)

    play = np.array([matches.goals, matches.shots_on_target, matches.shots, matches.xg])
    leads, totals = play[..., 0] - play[..., 1], play[..., 0] + play[..., 1]
    implied_goals = np.where(is_implied, outlook.USUAL_TOTAL * np.exp(total), np.nan)
    worth = _conversion(matches, totals[0], np.vstack([totals[1:], implied_goals]))
    leads[1:] *= worth[:3]
    totals[1:] *= worth[:3]
    total += is_implied * np.log(worth[3])

    before = outlook.outlooks(early.result, np.where(early_totals, early_total, total))
    before[:, ~has_early] = np.nan
    priced = np.where(has_close, outlook.outlooks(closing.result, total), before)
    move = priced - before
    return priced, is_implied.astype(float), np.nan_to_num(move), np.array([leads, totals])


def _conversion(matches: MatchTable, goals: Floats, counts: Floats) -> Floats:
    """Goals for each unit counted, over the league's matches up to and including each one."""
    known = counts > 0
    added = np.array([known * goals, np.where(known, counts, 0)])
    worth = np.empty_like(counts)
    for league in np.flatnonzero(np.bincount(matches.league)):
        own = np.flatnonzero(matches.league == league)
        scored, counted = added.take(own, axis=2).cumsum(axis=2)
        worth[:, own] = (_PRIOR_GOALS + scored) / (_PRIOR_GOALS / _USUAL_CONVERSION + counted)
    return worth
