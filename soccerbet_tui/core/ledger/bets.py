"""A bet is a ticket of lines over legs. Its status and money follow from the recorded facts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from fractions import Fraction
from functools import cached_property, lru_cache
from math import lcm, prod
from operator import attrgetter
from typing import Any, NamedTuple

from soccerbet_tui.core.competitions.league_names import leagues_called
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.ledger.legs import VERDICTS as VERDICTS
from soccerbet_tui.core.ledger.legs import ChancesOf, Line, unit_return
from soccerbet_tui.core.ledger.legs import Doubt as Doubt
from soccerbet_tui.core.ledger.legs import Leg as Leg
from soccerbet_tui.core.ledger.legs import Reason as Reason
from soccerbet_tui.core.ledger.legs import Status as Status
from soccerbet_tui.core.ledger.systems import chance_of_profit, line_places
from soccerbet_tui.core.money import Money, round_money
from soccerbet_tui.core.prices.odds import Odds
from soccerbet_tui.core.text import clean, slug

_OPPOSITE = dict(zip(VERDICTS[:5], VERDICTS[4::-1], strict=True))
OFFER_TAG = "offer"  # Marks a qualifying bet, or the hedge of an offer.
_NOTHING = Fraction(0)
# No cached property of a bet reads these fields.
_LABELS = {"bet_id", "key", "account", "commission", "charged", "paid", "settled_at"}


class CashOut(NamedTuple):
    stake: Money  # The part of the stake that was closed.
    amount: Money  # All that came back for it.


@dataclass(frozen=True)
class Bet:
    legs: tuple[Leg, ...]
    stake: Money  # On all its lines together. For a lay, the backer's stake.
    account: str
    placed_at: datetime
    lay: bool = False
    free: bool = False
    paper: bool = False
    commission: float = 0.0  # The rate.
    model: str = ""
    tags: tuple[str, ...] = ()
    note: str = ""
    cash_outs: tuple[CashOut, ...] = ()
    verdict: Status | None = None  # The whole bet, settled by hand, as its holder sees it.
    paid: Money | None = None  # What the running stake really returned, before commission.
    settled_at: datetime | None = None
    system: str = ""  # A name in SYSTEMS.
    each_way: Fraction | None = None  # The part of the odds that a place pays.
    boost: bool = False
    hedges: str = ""  # The key of the bet that this one was placed to level.
    key: str = ""  # The same in every ledger and file, so that a second import adds nothing.
    # The ledger fills these in.
    bet_id: int = 0
    charged: Money = 0  # This bet's share of its market's commission.
    removed: bool = False

    @property
    def title(self) -> str:
        return ", ".join(leg.title for leg in self.legs)

    @property
    def pick(self) -> str:
        return ("Lay " if self.lay else "") + " + ".join(leg.pick for leg in self.legs)

    @property
    def day(self) -> date:
        """The date of its last match."""
        return max(leg.match.date for leg in self.legs)

    @property
    def league(self) -> str:
        leagues = {leg.match.league for leg in self.legs}
        return leagues.pop() if len(leagues) == 1 else "several"

    @property
    def market(self) -> str:
        if len(self.legs) > 1:
            return "system" if self.system else "accumulator"
        return "outright" if self.legs[0].is_outright else self.legs[0].market

    @property
    def is_offer(self) -> bool:
        return self.free or self.boost or OFFER_TAG in self.tags

    @property
    def kind(self) -> str:
        return "lay" if self.lay else "free" if self.free else "boost" if self.boost else "back"

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """A single or an accumulator is one line of all its legs. Each-way adds a place line."""
        return self._lines_of(self.legs)

    @property
    def unit_stake(self) -> Money:
        return self.stake // len(self.lines)

    @property
    def price(self) -> Odds:
        """The odds to show: an each-way bet's are those of its win part."""
        return _mean([line.odds for line in self.lines[::2]]) if self.each_way else self.odds

    @cached_property
    def odds(self) -> Odds:
        """What one unit of the stake returns if every line wins."""
        return _mean([line.odds for line in self.lines])

    @property
    def running_stake(self) -> Money:
        return self.stake - sum(x.stake for x in self.cash_outs) if self.cash_outs else self.stake

    @property
    def risk(self) -> Money:
        """The cash that it took to place: a lay's liability, and nothing for a free bet."""
        return self._risk_of(self.stake)

    @property
    def exposure(self) -> Money:
        """The cash that is still riding on it."""
        return 0 if self.result else self._risk_of(self.running_stake)

    @property
    def potential_return(self) -> Money:
        """What the running stake pays if it wins, before commission."""
        return self._payout([_NOTHING if self.lay else line.odds for line in self.lines])

    @cached_property
    def result(self) -> Status | None:
        """What the money is settled as. A changed score leaves this alone, but not `status`."""
        if not self.running_stake:
            return Status.CASHED_OUT
        if self.verdict:
            return self.verdict
        if (multipliers := self._multipliers) is None:
            return None
        results, multiplier = {leg.result for leg in self.legs}, _mean(multipliers)
        if self.each_way and multiplier and Status.PLACED in results and not self.system:
            return Status.PLACED
        if len(multipliers) > 1 and results - {Status.VOID, Status.PUSH}:
            profit = self._payout(multipliers) - self._risk_of(self.running_stake)
            is_level = not profit and not self.free
            return Status.WON if profit > 0 else Status.PUSH if is_level else Status.LOST
        if not multiplier or results - {Status.VOID, Status.PUSH} == {Status.WON}:
            backed = Status.WON if multiplier else Status.LOST
        elif multiplier == 1:
            backed = Status.VOID if results == {Status.VOID} else Status.PUSH
        else:
            backed = Status.HALF_WON if multiplier > 1 else Status.HALF_LOST
        return self.for_other_side(backed)

    @property
    def legs_in_doubt(self) -> list[int]:
        """The places of the legs whose doubts still matter to the money."""
        if self.verdict or not self.running_stake:
            return []
        return [
            place
            for place, leg in enumerate(self.legs)
            if leg.open_doubt
            and not leg.verdict
            and (not self.result or (leg.doubt and leg.score is not None))
        ]

    @property
    def status(self) -> Status:
        return Status.REVIEW if self.legs_in_doubt else self.result or Status.OPEN

    @cached_property
    def due(self) -> Money | None:
        """What the running stake returns by the rules, once that is known."""
        if not self.running_stake:
            return 0
        return None if (multipliers := self._multipliers) is None else self._payout(multipliers)

    @property
    def returned(self) -> Money:
        """All that has come back so far, before commission."""
        settled = 0 if self.due is None else self.due if self.paid is None else self.paid
        return settled + sum(x.amount for x in self.cash_outs) if self.cash_outs else settled

    @property
    def profit(self) -> Money | None:
        """Before commission, and None until the bet is settled."""
        return self.returned - self.risk if self.result else None

    @property
    def probability(self) -> float | None:
        """The model's chance that this bet wins, when it was placed."""
        return self._probability(attrgetter("estimate"))

    @property
    def closing_probability(self) -> float | None:
        return self._probability(attrgetter("closing"))

    @property
    def edge(self) -> float | None:
        """The model's expected profit for each unit risked, after commission."""
        return self._edge(attrgetter("estimate"), self.commission)

    @property
    def clv(self) -> float | None:
        """The edge under the closing probability. Like `profit`, it is before commission."""
        if self.result is Status.VOID:
            return None
        return self._edge(attrgetter("closing"), 0.0, skip_void=True)

    @cached_property
    def _multipliers(self) -> list[Fraction] | None:
        """What one unit backed on each line returns, once every line is decided."""
        lines = self.lines
        if self.verdict is Status.PLACED:
            lines = self._lines_of([leg._replace(verdict=self.verdict) for leg in self.legs])
        elif verdict := self.for_other_side(self.verdict):
            return [unit_return(verdict, line.odds) for line in lines]
        decided = [x for line in lines if (x := line.multiplier) is not None]
        return decided if len(decided) == len(lines) else None

    def _lines_of(self, legs: Sequence[Leg]) -> tuple[Line, ...]:
        ways = [legs]
        if terms := self.each_way:
            ways = [[leg.to_win() for leg in legs], [leg.to_place(terms) for leg in legs]]
        places = line_places(self.system, len(legs))
        if len(legs) == 1:
            return tuple([Line(tuple(way), way[0].odds) for way in ways])
        odds = [_line_odds(self.system, tuple([leg.odds for leg in way])) for way in ways]
        return tuple(
            Line(tuple([way[n] for n in line]), prices[number])
            for number, line in enumerate(places)
            for way, prices in zip(ways, odds, strict=True)
        )

    def labelled(self, **labels: Any) -> "Bet":
        """As `replace`, but keeping the lines and result that have been worked out."""
        assert labels.keys() <= _LABELS
        copy = object.__new__(Bet)
        # Built from its items, the dictionary is half the size of a plain copy.
        object.__setattr__(copy, "__dict__", dict(vars(self).items(), **labels))
        return copy

    def for_other_side(self, result: Status | None) -> Status | None:
        """A lay ends the opposite way to the backing of its selection."""
        return _OPPOSITE.get(result, result) if result and self.lay else result

    def _risk_of(self, stake: Money) -> Money:
        if self.lay:
            return round_money(self.odds, stake) - stake
        return 0 if self.free else stake

    def _payout(self, multipliers: list[Fraction]) -> Money:
        """Rounded once, for the whole ticket. A free bet pays each line's winnings alone."""
        if self.free:
            multipliers = [max(each - 1, _NOTHING) for each in multipliers]
        multiplier, stake = _mean(multipliers), self.running_stake
        if not self.lay:
            return round_money(multiplier, stake)
        # The layer gets what the backer leaves of the cash that both put down.
        held = stake + self._risk_of(stake)
        return 0 if multiplier == self.odds else round_money(held - multiplier * stake)

    def _probability(self, chances_of: ChancesOf) -> float | None:
        """That of every leg coming in; of a lay's selection failing; or of a system's profit."""
        if self.system:
            known = Line(self.legs, self.odds).known(self.legs, chances_of)
            return chance_of_profit(self.system, known) if known and not self.each_way else None
        backed = Line(self.legs, self.odds).probability(chances_of)
        return 1 - backed if self.lay and backed is not None else backed

    def _edge(
        self, chances_of: ChancesOf, commission: float, skip_void: bool = False
    ) -> float | None:
        edges = [line.edge(chances_of, commission, self.lay, skip_void) for line in self.lines]
        return None if None in edges else sum(filter(None, edges)) / len(edges)


@lru_cache(maxsize=8)  # The slip drafts one bet several times a key.
def _line_odds(system: str, odds: tuple[Odds, ...]) -> list[Odds]:
    tops, bottoms = zip(*(each.as_integer_ratio() for each in odds), strict=True)
    return [
        Fraction(prod([tops[n] for n in line]), prod([bottoms[n] for n in line]))
        for line in line_places(system, len(odds))
    ]


def _mean(values: list[Fraction]) -> Fraction:
    # Fractions are slow, and most bets have one line.
    if len(values) == 1:
        return values[0]
    whole = lcm(*(each.denominator for each in values))
    parts = sum(each.numerator * (whole // each.denominator) for each in values)
    return Fraction(parts, whole * len(values))


def outside_match(title: str, day: date, league: str = "") -> Match:
    """A match or other event that is not in our data, as the user describes it."""
    home, *away = re.split(r" (?:v|vs\.?) ", clean(title), maxsplit=1, flags=re.IGNORECASE)
    return Match("", _league_code(league), "", day, None, home, "".join(away))


@lru_cache(maxsize=1024)
def _league_code(name: str) -> str:
    """So that a league is one group in reports, however its bets came. Any other name is kept."""
    return next(iter(leagues_called(name)), clean(name)) if slug(name) else clean(name)
