"""The bet that one row of a sheet describes."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import VERDICTS, Bet, Leg, Status, outside_match
from soccerbet_tui.core.ledger.rules import MAX_LEGS, parse_score, parse_tags
from soccerbet_tui.core.markets.selections import Market, Selection
from soccerbet_tui.core.money import Money, round_money
from soccerbet_tui.core.prices.odds import Odds, parse_odds
from soccerbet_tui.core.questions import ImportAnswer, Question
from soccerbet_tui.core.text import quoted
from soccerbet_tui.sources.histories.money import ended, lay_odds, read_amount, read_stake
from soccerbet_tui.sources.histories.rows import SheetRow
from soccerbet_tui.sources.histories.text import SCORE, name_bet, read_selection, read_status
from soccerbet_tui.sources.histories.words import KINDS, PATTERNS, word_key

_odds = lru_cache(4096)(parse_odds)
_ROUNDED_PRODUCT = Fraction(1, 100)
_SEVERAL_LINES = {"system", "each_way"}


class Found(NamedTuple):
    match: Match
    is_certain: bool  # False if the row names a competition that we do not know.


# Given the home club, the away club, the day, and what the row says of the competition.
FindMatch = Callable[[str, str, date, tuple[str, ...]], Found | None]


class IncompleteError(UserError):
    """A row lacks its odds or its stake."""


@dataclass
class BetReader:
    find_match: FindMatch
    today: date
    handicaps: str  # The user's answer, if any.
    has_quarter_lines: bool = False  # Then its settled handicaps are Asian too.
    has_results: bool = False  # Then a row with no result has not ended.
    remarks: Counter[str] = field(default_factory=Counter)  # Rows that each was true of.

    def read(
        self, row: SheetRow, day: date, account: str, at: datetime
    ) -> tuple[Bet, list[object]]:
        """The bet as it ended, and the facts that it is known by in a later import."""
        selection, lays = PATTERNS["lay_pick"].subn("", row["selection"])
        if selection == "LTD":
            selection, lays = "the draw", 1
        lay, legs = bool(lays) or "lay" in row.kinds, self._legs(row, day)
        if re.fullmatch(r"[01]?([.,]0+)?", row["odds"]) and (row["odds"] or not legs):
            raise IncompleteError("It has no odds.")
        odds = _odds(row["odds"]) if row["odds"] else math.prod(leg.odds for leg in legs)
        stake, free = self._stake(row, Fraction(odds))
        pick = _pick(row, selection)
        # Neither the result nor the stored match is among them: both may come later.
        written = read_selection(pick, row.clubs) or pick
        facts: list[object] = [row.clubs or row.title, written, odds, stake, lay]
        if lay:
            odds = lay_odds(Fraction(odds), stake, row["liability"], row["profit"])
        if "each_way" in row.kinds:
            stake = self._both_ways(row, stake)
        self._note_remarks(row, lay=lay, free=free)
        bet = Bet(
            legs or (self._leg(row, pick, Fraction(odds), day),),
            stake,
            account,
            at,
            lay=lay,
            free=free,
            paper="paper" in row.kinds,
            tags=parse_tags(row["tags"]),
            note=row["note"],
        )
        return self._joined(row, self._ended(row, bet), day), facts

    def _both_ways(self, row: SheetRow, stake: Money) -> Money:
        """As each-way. The stake may be the whole or each part's: only a full loss shows which."""
        if row["profit"] and read_amount(row["profit"], 2 * stake) == -2 * stake:
            return 2 * stake
        if not row["profit"]:
            self.remarks["Each-way stakes, taken to be for both parts together"] += 1
        return stake

    def _note_remarks(self, row: SheetRow, **read: bool) -> None:
        """A tag of `free bet` may be on the bet that earned one, so it decides nothing."""
        for text in filter(None, (row["note"], row["tags"])):
            if not read.get(KINDS.get(word_key(text), ""), True):
                row.is_doubtful = True
                said = f"Noted as {quoted(text)} but read as a plain bet (a Type column would say)"
                self.remarks[said] += 1

    def found(self, row: SheetRow, day: date) -> Found | None:
        labels = (row["league"], row["sport"], row["label"], row["squad"])
        if whole := row["whole_match"] and SheetRow(match=row["whole_match"]).clubs:
            found = self.find_match(*whole, day, (row["league"], row["sport"], row["squad"]))
            if found and row["label"] in found.match.title:  # The bracket is part of a name.
                return found
        return self.find_match(*clubs, day, labels) if (clubs := row.clubs) else None

    def _leg(self, row: SheetRow, pick: str, odds: Odds, day: date) -> Leg:
        found, clubs = self.found(row, day), row.clubs
        match = found.match if found and found.is_certain else _outside(row, day)
        stored_names = (found.match.home, found.match.away) if found else None
        selection = read_selection(pick, clubs) or read_selection(pick, stored_names)
        if row.is_doubtful or (selection and _may_be_a_win_too(selection, pick)):
            selection = None
        if selection and selection.market is Market.HANDICAP and selection.line % 1 == 0:
            selection = self._whole_handicap(row, selection)
        return Leg(match, selection or pick, odds, "" if selection else row["market_name"])

    def _whole_handicap(self, row: SheetRow, selection: Selection) -> Selection | None:
        """Level after the handicap, an Asian bet is refunded and a three-way bet is lost."""
        said = " ".join((row["selection"], row["market_name"], *row.markets))
        if PATTERNS["asian"].search(said) or not selection.line:
            return selection
        if self.handicaps == "three-way" or PATTERNS["three_way"].search(said):
            self.remarks["Three-way handicaps, stored as the same bet (-1 is Asian -1.5)"] += 1
            return read_selection(f"{selection.side} {selection.line - 0.5:+}")
        if self.handicaps:
            return selection
        if _has_ended(row):
            is_asian = self.has_quarter_lines or read_status(row["result"]) == Status.PUSH
            self.remarks["Handicaps kept as text, for want of --handicaps"] += not is_asian
            return selection if is_asian else None
        raise Question(
            f"{row.name}: is the handicap {quoted(row['selection'])} Asian or three-way? "
            "They differ when the match ends level after the handicap.",
            [
                ImportAnswer("the stake comes back", "handicaps", "asian"),
                ImportAnswer("the bet is lost", "handicaps", "three-way"),
            ],
        )

    def _joined(self, row: SheetRow, bet: Bet, day: date) -> Bet:
        """In an unknown competition, a bet is joined only if the score bears out its own result."""
        leg = bet.legs[0]
        if leg.match.match_id or row.legs or not (found := self.found(row, day)):
            return bet
        ours = bet.for_other_side(leg._replace(score=found.match.score).result)
        if bet.verdict and ours is bet.verdict:
            return replace(bet, legs=(leg._replace(match=found.match),))
        name = quoted(row["league"] or row["label"] or row["sport"])
        self.remarks[f"Not joined to a match, as {name} is no league that we know"] += 1
        return bet

    def _legs(self, row: SheetRow, day: date) -> tuple[Leg, ...]:
        """Empty unless the rows under an accumulator account for its whole price."""
        rows = row.legs
        if row.kinds & {"builder", "lay", *_SEVERAL_LINES} or not 2 <= len(rows) <= MAX_LEGS:
            return ()
        if not all(each["odds"] for each in rows) or (row.clubs and not row["odds"]):
            return ()
        product = math.prod(_odds(each["odds"]) for each in rows)
        if row["odds"] and abs(product / _odds(row["odds"]) - 1) > _ROUNDED_PRODUCT:
            return ()
        legs = []
        for each in rows:
            each.markets = tuple(name for name in each.markets if name not in row.markets)
            status = "" if SCORE.fullmatch(each["result"]) else read_status(each["result"])
            its_day = date.fromisoformat(each["day"]) if each["day"] else day
            leg = self._leg(each, _pick(each, each["selection"]), _odds(each["odds"]), its_day)
            legs.append(leg._replace(verdict=Status(status) if status in VERDICTS else None))
        return tuple(legs)

    def _stake(self, row: SheetRow, odds: Odds) -> tuple[Money, bool]:
        """With whether it is a free bet. One that is staked at 0 has its size worked out."""
        if not row["stake"]:
            raise IncompleteError("It has no stake.")
        if stake := read_stake(row["stake"]):
            is_sized = re.search("[1-9]", row["free"]) and read_stake(row["free"]) == stake
            return stake, "free" in row.kinds or bool(is_sized)
        if re.search("[1-9]", row["free"]) and "free" not in row.kinds:
            return read_stake(row["free"]), True
        status = "" if SCORE.fullmatch(row["result"]) else read_status(row["result"])
        paid = () if status == Status.CASHED_OUT else ("profit", "returned")
        for name in ("potential", *paid):
            if row[name] and (winnings := read_amount(row[name], 0)) > 0:
                return max(round_money(winnings / (odds - 1)), 1), True
        if status in (Status.LOST, Status.VOID, Status.PUSH):
            self.remarks["Free bets of no stated size that paid nothing, stored as 0.01"] += 1
            return 1, True
        raise IncompleteError("Its stake is 0, and nothing shows the size of a free bet.")

    def _ended(self, row: SheetRow, bet: Bet) -> Bet:
        status = _status(row, bet)
        profit = _profit(row, bet, status)
        if self._is_still_to_come(row, bet, status, profit):
            return bet
        if self.has_results and not row["result"] and profit == bet.potential_return - bet.risk:
            self.remarks["No result, so the profit is taken for what the bet would win"] += 1
            return bet
        if row.kinds & _SEVERAL_LINES and status == Status.LOST and (profit or 0) > 0:
            status = ""  # Trackers call it lost when any of its lines is.
        if profit is None and status in (Status.WON, Status.HALF_WON, Status.HALF_LOST):
            if len(bet.legs) > 1:
                return _won_accumulator(row, bet, status)
            if row.kinds & _SEVERAL_LINES or _may_be_first_leg(row):
                raise UserError("Its odds do not say what it paid. Give its profit or its return.")
        return ended(bet, status, profit)

    def _is_still_to_come(self, row: SheetRow, bet: Bet, status: str, profit: Money | None) -> bool:
        """Whether the bet is unsettled, whatever a formula or a P shows before the match."""
        if status:
            return word_key(row["result"]) == "p" and bet.day > self.today
        if bet.day != self.today or bet.legs[0].match.score:
            return bet.day > self.today
        formulas = (0,) if row["profit"] else (-bet.risk, bet.potential_return - bet.risk)
        return profit in formulas


def _may_be_a_win_too(selection: Selection, pick: str) -> bool:
    is_one_clubs = selection.market in ("home totals", "away totals")
    return is_one_clubs and not PATTERNS["own_goals"].search(pick)


def _has_ended(row: SheetRow) -> bool:
    if SCORE.fullmatch(row["result"]) or not (status := read_status(row["result"])):
        return bool(re.search("[1-9]", row["profit"]))
    return status != Status.OPEN


def _pick(row: SheetRow, selection: str) -> str:
    if row.legs:
        parts: Sequence[SheetRow] = [row, *row.legs] if row["selection"] or row.clubs else row.legs
        names = (": ".join(dict.fromkeys(filter(None, (x.title, x["selection"])))) for x in parts)
        selection = " + ".join(names)[:1500]
    if not selection:
        return ", ".join(row.markets) or row["match"] or row.title
    first, *others = row.markets or ("",)
    pick = name_bet(selection, first, row["line"])
    for market in others:
        pick = name_bet(pick, market)
    return pick


def _outside(row: SheetRow, day: date) -> Match:
    clubs = row.clubs
    # A bare hyphen may be part of a name, unless a stored match says otherwise.
    is_pair = clubs and (row["home"] or "-".join(clubs) != row["match"])
    title = " v ".join(clubs or ()) if is_pair else row.title or ", ".join(row.markets)
    sport = "" if PATTERNS["football"].fullmatch(row["sport"]) else row["sport"]
    return outside_match(title, day, row["league"] or row["label"] or row["squad"] or sport)


def _may_be_first_leg(row: SheetRow) -> bool:
    """Some sheets put the stake beside the first leg, whose odds are then not the bet's."""
    return bool(row.clubs) and any(leg["odds"] not in ("", row["odds"]) for leg in row.legs)


def _won_accumulator(row: SheetRow, bet: Bet, status: str) -> Bet:
    """A void leg lowers the price. Otherwise the row's own price counts, which may be rounded."""
    if any(leg.verdict not in (None, Status.WON) for leg in bet.legs):
        if bet.result in (None, Status.LOST):
            raise UserError("Its result and its legs' do not agree. Give its profit or its return.")
        return bet
    is_priced = row["odds"] and status == Status.WON
    return ended(bet, status, round_money(_odds(row["odds"]) - 1, bet.stake) if is_priced else None)


def _status(row: SheetRow, bet: Bet) -> str:
    """Some sheets give the score as the result. Their profit is then the surer guide."""
    if _cash_out(row):
        return Status.CASHED_OUT
    if not SCORE.fullmatch(row["result"]):
        return read_status(row["result"])
    if row["profit"] or row["returned"] or "@" in row["match"] or len(bet.legs) > 1:
        return ""
    leg = bet.legs[0]._replace(score=parse_score(row["result"]))
    return replace(bet, legs=(leg,)).result or ""


def _cash_out(row: SheetRow) -> bool:
    """An amount on an open bet is only an offer."""
    is_marked = PATTERNS["yes"].fullmatch(row["cash_out"]) or re.search("[1-9]", row["cash_out"])
    is_settled = row["profit"] or row["returned"] or row["result"]
    if not (is_marked and is_settled) or SCORE.fullmatch(row["result"]):
        return False
    return read_status(row["result"]) != Status.OPEN


def _profit(row: SheetRow, bet: Bet, status: str) -> Money | None:
    is_amount = status == Status.CASHED_OUT and not PATTERNS["yes"].fullmatch(row["cash_out"])
    text = row["profit"] or row["returned"] or (row["cash_out"] if is_amount else "")
    if not text:
        return None
    amount = read_amount(text, most=2 * round_money(bet.odds, bet.stake))
    if not (amount or status or row["result"]) and "result" in row:
        return None  # A formula gives zero until the result is filled in.
    if row["profit"]:
        return amount
    if not amount and status in (Status.VOID, Status.PUSH):
        return None  # Nothing was won, and the stake came back.
    has_not_won = status != Status.WON if status else "result" in row and not row["result"]
    if has_not_won and status != Status.CASHED_OUT and abs(amount - bet.potential_return) <= 1:
        return None  # The column holds what each bet would pay.
    return amount if amount < 0 and not bet.free else amount - bet.risk
