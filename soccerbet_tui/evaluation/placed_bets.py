"""A backtest's bets, as columns, and how they are settled."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from soccerbet_tui.core.competitions.match_table import MatchTable
from soccerbet_tui.core.markets.selections import PRICED_MARKETS, Selection, sides
from soccerbet_tui.core.probability.forecasts import Floats, Rows
from soccerbet_tui.core.probability.grids import Ints
from soccerbet_tui.evaluation.board import Board, chances_by_side
from soccerbet_tui.tips.clv import clv, had_close


@dataclass(frozen=True)
class Bets:
    """In date order. Amounts are in whole currency, not hundredths."""

    row: Ints  # The match's row in the table.
    market: Ints  # Index into PRICED_MARKETS.
    line: Floats
    side: Ints  # Index into `selections.sides(market, line)`.
    book: NDArray[np.object_]
    odds: Floats  # As quoted.
    paid: Floats  # After commission, as the edge, CLV and profit are.
    probability: Floats
    edge: Floats
    clv: Floats  # NaN where the market has no closing prices.
    stake: Floats
    profit: Floats

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, rows: Rows) -> "Bets":
        rows = np.arange(len(self))[rows]  # A mask is slow to apply to every column.
        return Bets(*(getattr(self, column.name)[rows] for column in fields(self)))

    @classmethod
    def merged(cls, parts: Sequence["Bets"], places: Sequence[Ints]) -> "Bets":
        """Several tables' bets as one table's, given where each table's rows have gone."""
        moved = [replace(p, row=rows[p.row]) for p, rows in zip(parts, places, strict=True)]
        bets = cls(*(np.concatenate([getattr(p, c.name) for p in moved]) for c in fields(cls)))
        return bets[np.argsort(bets.row, kind="stable")]

    def selection(self, index: int) -> Selection:
        return _selection(self.market[index], self.line[index], self.side[index])

    def staking(self, stakes: Floats) -> "Bets":
        """The same bets at other stakes."""
        return replace(self, stake=stakes, profit=self.profit / self.stake * stakes)


def settle(board: Board, chosen: NDArray[np.bool_], table: MatchTable) -> Bets:
    """One unit on each chosen selection."""
    at = entry, side = np.nonzero(chosen)
    row, market, line = board.row[entry], board.market[entry], board.line[entry]
    paid, win, lose = board.paid[at], board.win[at], board.lose[at]
    won, lost = _shares(market, line, side, table.goals[row])
    return Bets(
        row,
        market,
        line,
        side,
        np.array(board.books, object)[board.book[at]],
        board.odds[at],
        paid,
        probability=win / (win + lose),
        edge=board.edge[at],
        clv=_closing_edges(board, chosen, table)[at],
        stake=np.ones(len(row)),
        profit=won * (paid - 1) - lost,
    )


def _selection(market: float, line: float, side: float) -> Selection:
    return sides(PRICED_MARKETS[int(market)], float(line))[int(side)]


def _shares(market: Ints, line: Floats, side: Ints, goals: Floats) -> Floats:
    """The payoff function, asked once for each distinct selection and score."""
    columns = np.array([market, line, side, *goals.T])
    quarters = (4 * (columns - columns.min(axis=1, initial=0)[:, None])).astype(np.intp)
    keys = np.ravel_multi_index(tuple(quarters), tuple(quarters.max(axis=1, initial=0) + 1))
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    shares = [
        _selection(*selection).outcome(int(home), int(away)).shares
        for *selection, home, away in columns.T[first].tolist()
    ]
    return np.reshape(shares, (-1, 2))[inverse].T


def _closing_edges(board: Board, chosen: NDArray[np.bool_], table: MatchTable) -> Floats:
    closed = had_close(table.closing.backed.astype(np.intp)[board.row], board.market)
    rows = np.flatnonzero(chosen.any(axis=1) & closed)
    closing = table.closing[board.row[rows]]
    win, lose = chances_by_side(closing, board.market[rows], board.line[rows])
    edges = np.full_like(board.paid, np.nan)
    edges[rows] = clv(win, lose, board.paid[rows])
    return edges
