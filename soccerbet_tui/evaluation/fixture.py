"""A match with its forecast and its prices, and the judgement on each price."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.markets.selections import (
    PRICED_MARKETS,
    USUAL_SELECTIONS,
    Market,
    Selection,
    parse_selection,
    shown_order,
    sides,
)
from soccerbet_tui.core.prices.books import EXCHANGES, REFERENCES, book_title, price_to_take
from soccerbet_tui.core.prices.odds import Odds, net_odds
from soccerbet_tui.core.prices.offers import PriceHistory
from soccerbet_tui.core.prices.order_books import Spread
from soccerbet_tui.core.prices.quotes import Offer, PriceStatus
from soccerbet_tui.core.prices.references import OLDEST_PRICES
from soccerbet_tui.core.prices.value import Judgement, Tier
from soccerbet_tui.core.probability.forecast import Forecast
from soccerbet_tui.core.probability.grid import Chances
from soccerbet_tui.core.probability.qualifying import chances_to_qualify
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.models.catalogue import ModelInfo
from soccerbet_tui.tips.edge_record import EdgeRecord, Group, Trust
from soccerbet_tui.tips.policy import EDGE_PLACES, Policy, PriceFacts, claim_needed, failed_check
from soccerbet_tui.tips.same_bet import checked_name, names, usual_name

_ALWAYS_SHOWN = tuple(
    map(parse_selection, ("btts yes", "btts no", "1x", "x2", "12", "home dnb", "away dnb"))
)
_TOTALS_SHOWN = (1.5, 2.5, 3.5)
_SCORES_SHOWN = 5
_RANK = {Tier.VALUE: 3, Tier.LEAD: 2, Tier.MISS: 1, Tier.VOID: 0}


class MarketRow(NamedTuple):
    selection: Selection
    probability: float | None
    market_probability: float | None
    fair_odds: float | None
    min_odds: float | None
    best: Judgement | None


@dataclass(frozen=True, eq=False)
class Fixture:
    """A match as it stands at one moment. It keeps whatever it works out."""

    match: Match
    model: ModelInfo
    forecast: Forecast | None
    market: Forecast | None
    prices: PriceHistory
    settings: Settings
    now: datetime
    pending: bool = False  # Its forecast, or the model's record, has yet to be worked out.
    record: EdgeRecord | None = None  # Only a model that starts from the market keeps one.

    @property
    def offers(self) -> tuple[Offer, ...]:
        return () if self.pending else self.prices.offers

    @property
    def priced_at(self) -> datetime | None:
        return max((each.seen_at for each in self.prices.references.values()), default=None)

    @property
    def is_live(self) -> bool:
        references = self.prices.references.values()
        return any(line.source == "live" for each in references for line in each.lines)

    @cached_property
    def to_qualify(self) -> tuple[float, float] | None:
        """Each side's chance of going through a cup tie, home first."""
        goals = self.forecast and self.forecast.goals
        return chances_to_qualify(self.match, goals) if goals else None

    @cached_property
    def _in_league(self) -> bool:
        return competition(self.match.league).is_league

    @cached_property
    def judgements(self) -> list[Judgement]:
        """The best price of each bet; and a longer one too, where that is only a lead."""
        return self._best(self._judged)

    @cached_property
    def claims(self) -> list[Judgement]:
        """The judgements on prices longer than fair. They take a fraction of the time."""
        return self._best(self._judge_prices(only_claims=True))

    def _best(self, by_selection: dict[Selection, list[Judgement]]) -> list[Judgement]:
        by_bet: dict[Selection, list[Judgement]] = {}
        for selection, judged in by_selection.items():
            by_bet.setdefault(usual_name(selection), []).extend(judged)
        judgements = []
        for ranked in by_bet.values():
            ranked.sort(key=_best_first)
            best, longest = ranked[0], max(ranked, key=lambda v: (v.tier is not Tier.VOID, v.edge))
            if best.tier is not Tier.VOID:
                judgements.append(best)
            if best.tier is Tier.VALUE and longest.tier is Tier.LEAD:
                judgements.append(longest)
        return judgements

    @property
    def tier(self) -> Tier | None:
        tiers = {judgement.tier for judgement in self.claims}
        return next((tier for tier in (Tier.VALUE, Tier.LEAD) if tier in tiers), None)

    @cached_property
    def rows(self) -> list[MarketRow]:
        rows = map(self.row, self._selections())
        return [
            row
            for row in rows
            if row.probability is not None
            or (row.market_probability is not None and row.selection.market is Market.RESULT)
        ]

    @cached_property
    def more_rows(self) -> list[MarketRow]:
        """Team goals, halves, corners, cards and the like: usual lines, and any with a price."""
        selections = {*USUAL_SELECTIONS, *self._judged}
        wanted = (x for x in selections if not x.market.in_feeds and x not in _ALWAYS_SHOWN)
        rows = map(self.row, sorted(wanted, key=shown_order))
        return [row for row in rows if row.probability is not None]

    def row(self, selection: Selection) -> MarketRow:
        chances, consensus = self._chances(selection), self._consensus(selection)
        best = next(iter(self._judged.get(selection, ())), None)
        share = self._trust(Group(checked_name(selection).market, False)).share
        spread = self._spread(selection)
        worst = spread.worse_end(chances, False) if spread and chances else chances
        lowest = worst and worst.odds_for(claim_needed(self.settings.min_edge, share))
        return MarketRow(
            selection,
            chances.probability if chances else None,
            consensus.probability if consensus else None,
            chances.odds_for() if chances else None,
            best.min_odds if best else lowest or None,
            best,
        )

    def judge(
        self, selection: Selection, book: str, odds: Odds, lay: bool = False
    ) -> Judgement | None:
        """The judgement on a price seen now."""
        offer = Offer(book, selection, odds, self.now, "typed", lay)
        return self.judgement(offer._replace(status=self.prices.status(offer)))

    @cached_property
    def _judged(self) -> dict[Selection, list[Judgement]]:
        return self._judge_prices(only_claims=False)

    def _judge_prices(self, only_claims: bool) -> dict[Selection, list[Judgement]]:
        """The prices that the user could take, best first. Any that cannot matter is left out."""
        priced = () if self.pending else self.prices.backable
        judged = {
            each: sorted(self._contenders(each, only_claims), key=_best_first) for each in priced
        }
        return {selection: judgements for selection, judgements in judged.items() if judgements}

    def _contenders(self, selection: Selection, only_claims: bool) -> Iterator[Judgement]:
        """From the longest price down, until no shorter one could have a better judgement."""
        if not (chances := self._chances(selection)):
            return
        settings, least = self.settings, chances.odds_for() if only_claims else 1
        prices = sorted(
            (-net, book, source, odds)
            for odds, book, source in self.prices.back_prices(selection, least)
            if (source == "typed" or settings.can_bet_at(book))
            and (net := net_odds(odds, settings.commission(book))) > least
        )
        decided = set()
        for _, book, source, odds in prices:
            group = book in EXCHANGES, source, self._spread(selection, book)
            if group in decided:
                continue
            offer = self.prices.newest(book, selection)
            is_newest = offer.source == source and math.isclose(offer.odds, odds)
            if not (is_newest and offer.is_available and (judgement := self.judgement(offer))):
                continue
            yield judgement
            if judgement.claimed <= 0 and not group[-1]:  # No other group's record can add to it.
                return
            if judgement.tier is Tier.VALUE or judgement.edge <= self.settings.min_edge:
                decided.add(group)

    def _chances(self, selection: Selection) -> Chances | None:
        return self.forecast.chances(usual_name(selection)) if self.forecast else None

    def _consensus(self, selection: Selection) -> Chances | None:
        if not selection.market.on_score:
            return None
        if self.market and not self.market.backed.isdisjoint((Market.RESULT, selection.market)):
            return self.market.chances(usual_name(selection))
        return None

    def _spread(self, selection: Selection, book: str = "") -> Spread | None:
        """Only a model that starts from the market shares its doubt."""
        return self.prices.spread(checked_name(selection), book) if self.model.anchored else None

    def _trust(self, group: Group) -> Trust:
        if self.record and group.market in PRICED_MARKETS:
            return self.record.trust(group)
        return Trust(1.0)

    def judgement(self, offer: Offer) -> Judgement | None:
        selection, book = offer.selection, offer.book
        if not (chances := self._chances(selection)):
            return None
        probability, price = chances.probability, float(offer.odds)
        if offer.lay:  # A lay backs the other side, with the liability as its stake.
            chances, price = Chances(chances.lose, chances.win), _other_side(price)
        if spread := self._spread(selection, book):
            chances = spread.worse_end(chances, offer.lay)
        commission = self.settings.commission(book)
        group = Group(checked_name(selection).market, book in EXCHANGES, offer.source)
        trust = self._trust(group)
        claimed = chances.edge(net_odds(price, commission))
        facts = self._facts(offer, claimed, price, trust)
        tier, reason = Tier.VALUE, ""
        if check := failed_check(facts, Policy.of(self.model, self.settings)):
            tier = check.tier
            reason = check.reason.format(
                model=self.model.name,
                market=selection.market,
                group=trust.title,
                kept=trust.percent,
                book=book_title(book),
                days=self._consensus_age(group.market).days,
            )
        needed = claim_needed(self.settings.min_edge, trust.share)
        limit = 1 + (chances.odds_for(needed) - 1) / (1 - commission)
        limit = _other_side(limit) if offer.lay else limit
        return Judgement(
            self.match,
            selection,
            book,
            offer.odds,
            probability,
            facts.edge,
            price_to_take(book, limit, offer.lay) if book in EXCHANGES else limit,
            tier,
            reason,
            offer.lay,
            correction=_correction(facts, trust)
            or (_at_worse_end(chances) if spread and claimed > 0 else ""),
            claimed=claimed,
            offer=offer,
        )

    def _facts(self, offer: Offer, claimed: float, odds: float, trust: Trust) -> PriceFacts:
        """The same under either name of a bet."""
        name, book = checked_name(offer.selection), offer.book
        reference = self.prices.reference(name.market)
        statuses = {offer.status}
        if offer.source == "typed":
            renamed = (offer._replace(selection=each) for each in names(name))
            statuses.update(map(self.prices.status, renamed))
        return PriceFacts(
            claimed=claimed,
            share=trust.share,
            odds=odds,
            holds=trust.holds,
            backed=bool(self.forecast and name.market in self.forecast.backed),
            confirmed=bool(reference and reference.has_other_book(name, book)),
            not_started=not self.match.has_started(self.now),
            not_postponed=not self.match.postponed,
            record_known=self.record is not None or not self.model.anchored,
            on_score=name.market.on_score,
            checkable=name.market in PRICED_MARKETS,
            at_own_book=book not in REFERENCES
            and (offer.source == "typed" or self.settings.can_bet_at(book)),
            as_new_as_consensus=offer.status is not PriceStatus.EARLIER,
            as_old_as_consensus=PriceStatus.CURRENT in statuses,
            undisputed=not self.prices.disputed(name.market),
            recent_consensus=self._consensus_age(name.market) <= OLDEST_PRICES,
            in_league=self._in_league,
            sharply_confirmed=not self._in_league
            and bool(reference and reference.has_other_sharp_book(name, book)),
        )

    def _consensus_age(self, market: Market) -> timedelta:
        reference = self.prices.reference(market)
        return self.now - reference.seen_at if reference else timedelta()

    def _selections(self) -> list[Selection]:
        priced = set(self._judged)
        totals = {*_TOTALS_SHOWN, *(s.line for s in priced if s.market is Market.TOTALS)}
        handicaps = {s.market_line for s in priced if s.market is Market.HANDICAP}
        scores: list[Selection] = []
        if self.forecast and self.forecast.goals and (grid := self.forecast.grid):
            goals = self.forecast.goals
            handicaps = handicaps or {round((goals.away - goals.home) * 4) / 4 + 0.0}
            # Bookmakers often differ by a quarter of a goal.
            handicaps |= {min(handicaps) - 0.25, max(handicaps) + 0.25}
            cells = sorted(range(len(grid.cells)), key=grid.cells.__getitem__, reverse=True)
            likeliest = (divmod(cell, grid.size) for cell in cells[:_SCORES_SHOWN])
            scores = [Selection(Market.CORRECT_SCORE, f"{home}-{away}") for home, away in likeliest]
        pairs = [sides(Market.TOTALS, line) for line in sorted(totals)]
        pairs += [sides(Market.HANDICAP, line) for line in sorted(handicaps)]
        pairs.sort(key=priced.isdisjoint)  # Priced lines come first, to be seen in a small pane.
        shown = [*sides(Market.RESULT), *(side for pair in pairs for side in pair)]
        return list(dict.fromkeys((*shown, *_ALWAYS_SHOWN, *scores, *self._judged)))


def _best_first(judgement: Judgement) -> tuple[int, float, bool, str]:
    renamed = judgement.selection != usual_name(judgement.selection)
    return -_RANK[judgement.tier], -round(judgement.edge, EDGE_PLACES), renamed, judgement.book


def _correction(facts: PriceFacts, trust: Trust) -> str:
    """Empty where too little was taken off to show."""
    if (claimed := f"{facts.claimed:+.1%}") == f"{facts.edge:+.1%}":
        return ""
    return f"cut from {claimed}: {trust.title} lately kept {trust.percent}% of their edge"


def _at_worse_end(chances: Chances) -> str:
    return f"judged at {chances.probability:.1%}, the worse end of Polymarket's spread"


def _other_side(odds: float) -> float:
    return 1 + 1 / (odds - 1) if odds > 1 else math.inf
