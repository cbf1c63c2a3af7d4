"""A bet as a row of the list, and in full with its history."""

from collections.abc import Sequence

from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.ledger.bets import Bet, Leg, Status
from soccerbet_tui.core.ledger.entries import BetOrder, Revision, account_key
from soccerbet_tui.core.ledger.tallies import Tally
from soccerbet_tui.core.ledger.words import score_text, short_pick
from soccerbet_tui.core.prices.books import venue
from soccerbet_tui.tui.kit.columns import Column, Name, Row, note
from soccerbet_tui.tui.kit.formats import Formats, bet_title, day_text, percent, signed_percent
from soccerbet_tui.tui.kit.spans import Span, Styled, figure, joined, spans

# Each column, under the order that a click on its title sorts by.
BET_COLUMNS: dict[BetOrder, Column] = {
    "placed": Column("#", right=True, drop=5),
    "date": Column("Date"),
    "match": Column("Match", shrink=16, grow=True, wants=17),
    "selection": Column("Selection", shrink=10, wants=10),
    "odds": Column("Odds", right=True),
    "stake": Column("Stake", right=True),
    "account": Column("Account", shrink=8, drop=3),
    "status": Column("Status", drop=1),
    "profit": Column("Profit", right=True),
    "edge": Column("Edge", right=True, drop=6),
    "clv": Column("CLV", right=True, drop=4),
}
_TONES = {
    Status.OPEN: "accent",
    Status.REVIEW: "warning",
    **dict.fromkeys((Status.WON, Status.HALF_WON, Status.PLACED), "gain"),
    **dict.fromkeys((Status.LOST, Status.HALF_LOST), "loss"),
}


def status_span(status: Status) -> Span:
    return Span(status.value, _TONES.get(status, "muted"))


def short_account(name: str) -> Name:
    return Name(venue(account_key(name)).short_title or name)


def bet_row(formats: Formats, bet: Bet) -> Row:
    pick = short_pick(bet)
    year = "" if bet.day.year == formats.now.year else f" {bet.day:%y}"
    cells: list[Styled] = [
        Span(str(bet.bet_id), "muted"),
        Span(f"{bet.day.day:2} {bet.day:%b}{year}", "muted"),
        bet_title(bet),
        f"Free {pick}" if bet.free else f"Boost {pick}" if bet.boost else pick,
        "" if bet.system else formats.odds(bet.price),
        formats.money(bet.stake),
        short_account(bet.account),
        status_span(bet.status),
        formats.profit(bet.profit),
        signed_percent(bet.edge),
        signed_percent(bet.clv),
    ]
    return Row(bet.bet_id, cells)


def tally_figures(formats: Formats, tally: Tally) -> list[Styled]:
    return [
        figure("profit", formats.profit(tally.profit)),
        figure("yield", signed_percent(tally.yield_)),
        figure("CLV", signed_percent(tally.clv)),
    ]


def bet_details(formats: Formats, bet: Bet, history: Sequence[Revision]) -> list[Row]:
    kinds = f"{bet.kind} " * (bet.kind != "back") + "paper " * bet.paper
    lines_of = f"{len(bet.lines)} lines of {formats.money(bet.unit_stake)}"
    money: list[Styled] = [
        spans(kinds, Span(formats.money(bet.stake), "strong"), f" with {bet.account}"),
        status_span(bet.status),
        figure("odds", formats.odds(bet.price) if bet.market == "accumulator" else ""),
        lines_of if len(bet.lines) > 1 else "",
        figure("a place pays", str(bet.each_way or "")),
        figure("liability", formats.money(bet.risk) if bet.lay else ""),
        figure("returned", formats.money(bet.returned))
        if bet.result
        else figure("returns", formats.money(bet.potential_return)),
        figure("commission", formats.money(bet.charged or None)),
        *(
            figure("cashed out", f"{formats.money(stake)} for {formats.money(amount)}")
            for stake, amount in bet.cash_outs
        ),
    ]
    view = [
        figure(
            "chance of profit" if bet.system else bet.model or "model", percent(bet.probability)
        ),
        figure("edge", signed_percent(bet.edge)),
        figure("at the close", percent(bet.closing_probability)),
        figure("CLV", signed_percent(bet.clv)),
    ]
    words: list[Styled] = [Span(" ".join(f"#{tag}" for tag in bet.tags), "accent"), bet.note]
    lines = [_leg_line(formats, leg, len(bet.legs) > 1) for leg in bet.legs]
    lines += [joined(money), joined(view), joined(words)]
    lines += [_revision_line(formats, revision) for revision in reversed(history)]
    return [note(line) for line in lines if line]


def _leg_line(formats: Formats, leg: Leg, with_result: bool) -> list[Span]:
    score = score_text(leg.score) + " (typed)" * leg.typed if leg.score else ""
    where = competition(leg.match.league).name if leg.match.league else ""
    parts: list[Styled] = [
        Span(leg.title, "strong"),
        score,
        f"{leg.pick} at {formats.odds(leg.odds)}",
        status_span(leg.result or Status.OPEN) if with_result else "",
        Span(", ".join(filter(None, (where, day_text(leg.match.date, year=True)))), "muted"),
    ]
    return joined(parts)


def _revision_line(formats: Formats, revision: Revision) -> list[Span]:
    action = revision.action
    how = " (undo)" if action.kind == "undo" else " (imported)" if action.kind == "import" else ""
    when, change = Span(formats.moment(action.at), "muted"), Span(revision.change + how, "muted")
    return joined([when, formats.profit(revision.cash or None), change], "  ")
