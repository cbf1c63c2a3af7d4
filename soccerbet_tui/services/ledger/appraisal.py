"""What a builder, a multiple or an offer is worth, in words for the slip and the command line."""

from collections.abc import Mapping
from typing import NamedTuple

from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.builders import Builder
from soccerbet_tui.core.ledger.hedges import fair_value
from soccerbet_tui.core.markets.overlap import overlap
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.money import format_money
from soccerbet_tui.core.prices.odds import Odds, format_odds
from soccerbet_tui.core.probability.joint import price_together
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.tips.policy import plausible


class Remark(NamedTuple):
    """A line of labelled figures, or a sentence."""

    figures: Mapping[str, str] = {}
    text: str = ""
    is_warning: bool = False

    def __str__(self) -> str:
        return self.text or " · ".join(f"{name} {value}" for name, value in self.figures.items())


_A_LEAD = Remark(text="A lead only: a builder's fair price can be out by a tenth.")
_TOO_GOOD = Remark(
    text="Too good to be true, unless it is a boost: check the price.", is_warning=True
)


def builder_remarks(
    builder: Builder, fixture: Fixture | None, odds: Odds | None, settings: Settings, leg: int = 0
) -> list[Remark]:
    """These need no quote, so that the fair price can follow the parts as they are added.

    `leg` is the builder's number in a multiple.
    """
    found = overlap([part for part in builder.parts if isinstance(part, Selection)])
    words = " and ".join(part for part in builder.parts if isinstance(part, str))
    by_hand = words and f"No score decides {words}: you will be asked."
    warnings = [Remark(text=text, is_warning=True) for text in (found.message, by_hand) if text]
    if found.contradictory or fixture is None:
        return warnings
    price, *doubts = _builder_price(builder, fixture, odds, settings)
    if leg:
        others = {name: x for name, x in price.figures.items() if name != "chance"}
        price = price._replace(figures={"leg": str(leg), **others})
    return [price, *doubts, *warnings]


def _builder_price(
    builder: Builder, fixture: Fixture, odds: Odds | None, settings: Settings
) -> list[Remark]:
    if fixture.match.has_started(fixture.now):
        return [Remark(text="The match has started, so the builder has no fair price.")]
    joint = price_together(fixture.forecast, builder.parts) if fixture.forecast else None
    if not (joint and joint.chances.win and joint.product):
        why = "is at work" if fixture.pending else "cannot price this builder"
        return [Remark(text=f"The {fixture.model.name} model {why}.")]
    chances, style = joint.chances, settings.odds_format
    edge = chances.edge(float(odds)) if odds else None
    if joint.unpriced:
        # The other legs' edge says nothing of the builder's, and would read as a tip.
        bounds = {"fair at least": format_odds(chances.odds_for(), style)}
        bounds |= {"margin at least": f"{-edge:.1%}"} if edge and edge < 0 else {}
        parts = " and ".join(map(str, joint.unpriced))
        return [Remark(bounds), Remark(text=f"No edge is shown: we have no price for {parts}.")]
    figures = {
        "fair": format_odds(chances.odds_for(), style),
        "legs multiplied": format_odds(1 / joint.product, style),
        "chance": f"{chances.probability:.1%}",
    }
    if edge is None or edge <= 0:
        return [Remark(figures if edge is None else figures | {"margin": f"{-edge:.1%}"})]
    doubt = _A_LEAD if plausible(edge, anchored=True) else _TOO_GOOD
    return [Remark(figures | {"edge": f"{edge:+.1%}"}), doubt]


def price_remarks(bet: Bet, settings: Settings) -> list[Remark]:
    """For a whole ticket. They do not depend on the stake."""
    chance, edge, is_one_line = bet.probability, bet.edge, len(bet.lines) == 1
    figures = {
        "lines": "" if is_one_line else str(len(bet.lines)),
        "odds": "" if bet.system else format_odds(bet.price, settings.odds_format),
        "edge": "" if edge is None or bet.free else f"{edge:+.1%}",
        "chance of profit" if bet.system else "chance": "" if chance is None else f"{chance:.1%}",
        "fair": format_odds(1 / chance, settings.odds_format) if chance and not bet.system else "",
    }
    remarks = [Remark({name: value for name, value in figures.items() if value})]
    if edge and len(bet.legs) == 1 and not bet.boost and not plausible(edge, anchored=True):
        remarks.append(_TOO_GOOD)
    if edge and edge > 0 and len(bet.legs) > 1 and not (bet.boost or bet.free):
        remarks.append(Remark(text="A lead only: check that each leg is value on its own."))
    if edge is None and len(bet.legs) > 1:
        is_tied = len({leg.event for leg in bet.legs}) < len(bet.legs)
        why = "legs on one match are not independent" if is_tied else "a leg has no forecast"
        remarks.append(Remark(text=f"No edge is shown: {why}."))
    return remarks


def stake_remarks(bet: Bet, settings: Settings) -> list[Remark]:
    figures, value = {}, fair_value(bet)
    if len(bet.lines) > 1:
        figures["total stake"] = format_money(bet.stake, settings.currency)
    if value is not None and bet.free:
        worth = format_money(value, settings.currency)
        figures["this free bet is worth"] = f"{worth} ({value / bet.stake:.0%})"
    elif value is not None and len(bet.legs) > 1:
        figures["expected return"] = format_money(value, settings.currency)
    return [Remark(figures)] if figures else []
