"""Each bookmaker's newest prices for a match, and whether they can still be taken."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from soccerbet_tui.core.markets.selections import Market, Selection, sides
from soccerbet_tui.core.prices.books import POLYMARKET, REFERENCES
from soccerbet_tui.core.prices.order_books import Spread, spread_of
from soccerbet_tui.core.prices.quotes import BookLine, MarketKey, Offer, PriceSource, PriceStatus
from soccerbet_tui.core.prices.references import (
    SAME_AGE,
    Reference,
    about_total,
    adds_up,
    choose_references,
)

if TYPE_CHECKING:
    from soccerbet_tui.core.prices.snapshots import EventState


@dataclass(frozen=True)
class PriceHistory:
    """All that has been seen of one match's prices."""

    lines: Sequence[BookLine]  # The feed's, the newest live ones, and whole typed markets.
    believed: Sequence[BookLine]  # Those that passed the screen.
    typed: Sequence[Offer]  # Oldest first.
    feed_from: datetime
    # Reads the first live lines, as withdrawn. Judging needs none of them.
    read_opening: Callable[[], Sequence[BookLine]] = tuple
    state: "EventState | None" = None

    @cached_property
    def references(self) -> dict[bool, Reference]:
        return choose_references(self.believed, self.feed_from)

    def reference(self, market: Market) -> Reference | None:
        return self.references.get(about_total(market))

    def spread(self, selection: Selection, book: str = "") -> Spread | None:
        """A prediction market's, where no other sharp prices are there to check this book's."""
        sharp, lines = self._order_books.get(about_total(selection.market), (set(), []))
        return spread_of(selection, lines) if lines and sharp <= {POLYMARKET, book} else None

    def disputed(self, market: Market) -> bool:
        """Whether an exchange's market, typed since the consensus, was taken for a swapped one.

        It may be real news all the same, so the consensus can no longer be relied on.
        """
        if not self.typed:
            return False
        reference = self.reference(market)
        since = self.feed_from if not reference or reference.from_feed else reference.seen_at
        return any(
            each.source == "typed"
            and about_total(each.market) == about_total(market)
            and each.seen_at >= since
            and each.key in self._rejected
            and adds_up(each.odds)
            for each in self.lines
        )

    @cached_property
    def offers(self) -> tuple[Offer, ...]:
        """The last price of each that has been seen, with its status now and its first price."""
        lines = (x for x in (*self.read_opening(), *self.lines) if x.source != "typed")
        series = defaultdict(list)
        for offer in (*(offer for line in lines for offer in line.offers()), *self.typed):
            series[offer.book, offer.selection, offer.lay].append(offer)
        in_order = (sorted(each, key=self._age) for each in series.values())
        return tuple(
            last._replace(
                status=self.status(last), first_odds=None if first.odds == last.odds else first.odds
            )
            for first, last in ((each[0], each[-1]) for each in in_order)
        )

    @property
    def backable(self) -> list[Selection]:
        quoted = (side for market in self._back_lines for side in sides(*market))
        return list(dict.fromkeys((*quoted, *(o.selection for o in self.typed if not o.lay))))

    def back_prices(self, side: Selection, above: float) -> list[tuple[float, str, PriceSource]]:
        """Each with its book and source. It is quick, as it includes superseded ones."""
        typed = (o for o in self.typed if o.selection == side and not o.lay and o.odds > above)
        prices = [(float(offer.odds), offer.book, offer.source) for offer in typed]
        if lines := self._back_lines.get(market := (side.market, side.market_line)):
            place = sides(*market).index(side)
            prices += [(x.odds[place], x.book, x.source) for x in lines if x.odds[place] > above]
        return prices

    @cached_property
    def _back_lines(self) -> dict[tuple[Market, float], list[BookLine]]:
        by_market = defaultdict(list)
        for line in self.lines:
            if not (line.lay or line.withdrawn_at or line.source == "typed"):
                by_market[line.market, line.line].append(line)
        return by_market

    @cached_property
    def books(self) -> set[str]:
        return {*self._quoted, *(offer.book for offer in self.typed)}

    def newest(self, book: str, selection: Selection, lay: bool = False) -> Offer:
        """The last price of one that has been seen, with its status now."""
        newest = self._series(book, selection, lay)[-1]
        return newest._replace(status=self.status(newest))

    def status(self, offer: Offer) -> PriceStatus:
        """For a price in this history, or for one typed just now."""
        if offer.status is PriceStatus.WITHDRAWN:
            return offer.status
        reference = self.reference(offer.selection.market)
        if offer.source == "typed":
            return self._typed_status(offer, reference) if reference else PriceStatus.CURRENT
        if reference and offer.key in self._in_reference and offer.seen_at <= reference.seen_at:
            return PriceStatus.CURRENT
        if offer.key in self._rejected:
            return PriceStatus.BAD
        if reference and offer.book not in REFERENCES and reference.is_order_book:
            return PriceStatus.EARLIER
        return PriceStatus.OUTDATED

    def _typed_status(self, offer: Offer, reference: Reference) -> PriceStatus:
        oldest = self.feed_from if reference.from_feed else reference.seen_at - SAME_AGE
        if offer.seen_at < oldest:
            return PriceStatus.OUTDATED
        series = self._series(offer.book, offer.selection, offer.lay)
        series = [each for each in series if each.status is not PriceStatus.WITHDRAWN]
        quoted = [
            o for o in series if o.source != "typed" and self.status(o) is PriceStatus.CURRENT
        ]
        if not reference.from_feed:
            latest = reference.seen_at + SAME_AGE
            if offer.seen_at <= (reference.seen_at if quoted else latest):
                return PriceStatus.CURRENT
            quoted = quoted or [each for each in series if oldest <= each.seen_at <= latest]
        if not quoted:
            return PriceStatus.LATER
        better = offer.odds < quoted[-1].odds if offer.lay else offer.odds > quoted[-1].odds
        return PriceStatus.LATER if better else PriceStatus.CURRENT

    def _series(self, book: str, selection: Selection, lay: bool) -> list[Offer]:
        """One bookmaker's prices for one selection, oldest first."""
        lines = self._quoted.get(book, ())
        alike = (x for x in lines if x.market is selection.market and x.lay == lay)
        offers = [o for line in alike for o in line.offers() if o.selection == selection]
        offers += [o for o in self.typed if (o.book, o.selection, o.lay) == (book, selection, lay)]
        return sorted(offers, key=self._age)

    def _age(self, offer: Offer) -> tuple[datetime, int]:
        return (self.feed_from, 0) if offer.source == "feed" else (offer.seen_at, 1)

    @cached_property
    def _quoted(self) -> dict[str, list[BookLine]]:
        """Each bookmaker's lines from the feed and the providers."""
        by_book = defaultdict(list)
        for line in self.lines:
            if line.source != "typed":
                by_book[line.book].append(line)
        return by_book

    @cached_property
    def _order_books(self) -> dict[bool, tuple[set[str], list[BookLine]]]:
        """Each reference's sharp books, and its prediction market's bids and asks."""
        traded = [x for x in self._quoted.get(POLYMARKET, ()) if x.key in self._in_reference]
        if not traded:
            return {}
        return {
            total: (each.sharp_books(), [x for x in traded if about_total(x.market) == total])
            for total, each in self.references.items()
        }

    @cached_property
    def _in_reference(self) -> set[MarketKey]:
        return {line.key for reference in self.references.values() for line in reference.lines}

    @cached_property
    def _rejected(self) -> set[MarketKey]:
        return {line.key for line in self.lines} - {line.key for line in self.believed}
