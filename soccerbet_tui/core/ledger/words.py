"""Bets, and changes to them, in plain words."""

from collections.abc import Callable, Iterator
from typing import Any

from soccerbet_tui.core.competitions.matches import Score
from soccerbet_tui.core.ledger.bets import Bet, Leg, Reason, Status
from soccerbet_tui.core.ledger.systems import SYSTEMS
from soccerbet_tui.core.markets.facts import MatchFacts
from soccerbet_tui.core.money import Money, format_money
from soccerbet_tui.core.prices.odds import format_odds
from soccerbet_tui.core.settings.settings import Settings

REASON_WORDS = {
    Reason.MOVED: "new date",
    Reason.REVERSED: "other ground",
    Reason.MISSING: "no result",
    Reason.AWARDED: "looks awarded",
    Reason.CHANGED: "score changed",
    Reason.RECOUNTED: "figures changed",
    Reason.UNCONFIRMED: "score unconfirmed",
    Reason.EXTRA_TIME: "extra time?",
    Reason.BUILDER: "leg undecided",
    Reason.SEASON_OVER: "season over",
    Reason.NO_STATISTIC: "figures missing",
    Reason.RED_CARDS: "red cards",
    Reason.READING: "now readable",
    Reason.REOPENED: "reopened",
}


def score_text(score: Score) -> str:
    return f"{score[0]}-{score[1]}"


def figures_text(facts: MatchFacts, unlike: MatchFacts) -> str:
    """`corners 7-3 and half time 0-1`: those that are known and differ from the others."""
    pairs = zip(facts._fields, facts, unlike, strict=True)
    return " and ".join(
        f"{name.replace('_', ' ')} {score_text(count)}"
        for name, count, other in pairs
        if count and other and count != other
    )


def short_pick(bet: Bet) -> str:
    """`Home`, `3 legs` or `Lucky 15`, with `each way` where it is."""
    legs = SYSTEMS[bet.system].title if bet.system else f"{len(bet.legs)} legs"
    return (bet.pick if len(bet.legs) == 1 else legs) + " each way" * bool(bet.each_way)


def describe_bet(bet: Bet, settings: Settings) -> str:
    """`£10.00 on Ashford v Belmont, Home at 2.10 with Bet365`."""
    kind = "paper " * bet.paper + "free " * bet.free
    stake, unit = (format_money(x, settings.currency) for x in (bet.stake, bet.unit_stake))
    odds = "a boosted " * bet.boost + format_odds(bet.price, settings.odds_format)
    if bet.system:
        what = f"{len(bet.legs)} legs as {SYSTEMS[bet.system].title}"
    elif len(bet.legs) > 1:
        what = f"a {len(bet.legs)}-leg accumulator at {odds}"
    else:
        what = f"{bet.title}, {bet.pick} at {odds}"
    lines = [f"{len(bet.lines)} lines of {unit}"] if len(bet.lines) > 1 else []
    lines += [f"each way at {bet.each_way}"] if bet.each_way else []
    detail = f" ({', '.join(lines)})" if lines else ""
    return f"{kind}{stake} on {what}{detail} with {bet.account}"


def describe_state(bet: Bet, settings: Settings) -> str:
    """`open`, `in review` or `won, +£11.00`."""
    state = "in review" if bet.status is Status.REVIEW else bet.status.value
    if bet.profit is None:
        return state
    return f"{state}, {format_money(bet.profit, settings.currency, signed=True)}"


def describe_change(before: Bet | None, after: Bet, settings: Settings) -> str:
    if before is None:
        return f"recorded {describe_bet(after, settings)}: {describe_state(after, settings)}"
    if before.removed != after.removed:
        return "removed" if after.removed else "brought back"
    old, new = dict(_facts(before, settings)), dict(_facts(after, settings))
    changes = [
        f"{name} {old[name]} → {value or 'none'}" if old[name] else f"{name} {value}"
        for name, value in new.items()
        if value != old[name]
    ]
    return "; ".join(changes) or "details updated"


def _facts(bet: Bet, settings: Settings) -> Iterator[tuple[str, str]]:
    def money(amount: Money) -> str:
        return format_money(amount, settings.currency)

    for place, leg in enumerate(bet.legs, 1):
        prefix = f"leg {place} " if len(bet.legs) > 1 else ""
        for name, value in _leg_facts(leg, settings):
            yield prefix + name, value
    yield "stake", money(bet.stake)
    yield "account", bet.account
    yield "type", "paper " * bet.paper + bet.kind
    yield "system", bet.system
    yield "each way", str(bet.each_way or "")
    yield "placed", f"{bet.placed_at:%Y-%m-%d %H:%M} UTC"
    yield "commission rate", f"{bet.commission * 100:g}%"
    yield "tags", ", ".join(bet.tags)
    yield "note", bet.note
    yield "cashed out", ", ".join(f"{money(x.stake)} for {money(x.amount)}" for x in bet.cash_outs)
    yield "settled by hand as", bet.verdict or ""
    yield "paid", _if_any(bet.paid, money)
    yield "status", describe_state(bet, settings)
    yield "commission", _if_any(bet.charged or None, money)
    yield "edge", _if_any(bet.edge, "{:+.1%}".format)
    yield "CLV", _if_any(bet.clv, "{:+.1%}".format)


def _leg_facts(leg: Leg, settings: Settings) -> Iterator[tuple[str, str]]:
    yield "match", leg.title
    yield "date", leg.match.date.isoformat()
    yield "selection", leg.pick
    yield "odds", format_odds(leg.odds, settings.odds_format)
    yield "score", _if_any(leg.score, score_text) + " (typed)" * leg.typed
    yield "settled by hand as", leg.verdict or ""
    yield "doubt", REASON_WORDS[leg.doubt.reason] if leg.doubt else ""


def _if_any(value: Any, show: Callable[[Any], str]) -> str:
    return "" if value is None else show(value)
