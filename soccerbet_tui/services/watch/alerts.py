"""What there is to tell the user, and telling each channel once."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from soccerbet_tui.core.clock import from_epoch
from soccerbet_tui.core.competitions.catalogue import competition
from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.words import describe_bet, describe_state
from soccerbet_tui.core.money import format_money
from soccerbet_tui.core.prices.books import REFERENCES, book_title
from soccerbet_tui.core.prices.odds import format_odds
from soccerbet_tui.core.prices.quotes import Offer
from soccerbet_tui.core.prices.value import Judgement, Tier, least_odds_text
from soccerbet_tui.core.text import clean, counted
from soccerbet_tui.services.ledger.recording import open_bets_by_match
from soccerbet_tui.services.watch.targets import Target, open_targets
from soccerbet_tui.services.week.rounds import load_fixture
from soccerbet_tui.services.week.value import ValueBoard, suggest_stake
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store.ledger.bet_versions import bets_by_id, unsettled_bets
from soccerbet_tui.store.live import watch as stored
from soccerbet_tui.store.saved import fingerprint
from soccerbet_tui.tips.same_bet import is_backed, names, usual_name

_FRESH = timedelta(hours=2)  # An older live or typed price may well have gone.
_SETTLED_NEWS = timedelta(days=1)  # How long a settled bet waits for a channel that is down.


class Alert(NamedTuple):
    subject: str  # What it is about. No channel hears of one subject twice.
    title: str
    body: str

    @property
    def text(self) -> str:
        return clean(f"{self.title}. {self.body}")


def price_alerts(workspace: Workspace, board: ValueBoard) -> Iterator[Alert]:
    """For the prices that stand now. A limit or a pause silences them all."""
    if board.stopped:
        return
    held = open_bets_by_match(workspace)
    for tip in board.value:
        is_held = is_backed(tip.selection, held.get(tip.match.match_id, ()))
        if tip.offer and not is_held and _stands(workspace, tip.match, tip.offer):
            subject = f"value {tip.match.match_id} {usual_name(tip.selection)}"
            yield _price_alert(workspace, subject, "Value", tip.match, tip.offer, tip)
    for target in open_targets(workspace):
        if alert := _target_alert(workspace, target, board):
            yield alert


def _stands(workspace: Workspace, match: Match, offer: Offer) -> bool:
    now = workspace.clock.now()
    is_old = offer.source != "feed" and now - offer.seen_at > _FRESH
    return offer.is_available and not (is_old or match.postponed or match.has_started(now))


def _target_alert(workspace: Workspace, target: Target, board: ValueBoard) -> Alert | None:
    match = target.match
    fixture = board.fixtures.get(match.match_id) or load_fixture(workspace, match, compute=True)

    def is_wanted(offer: Offer) -> bool:
        usable = fixture.settings.can_bet_at(offer.book) and offer.book not in REFERENCES
        at_book = offer.book == target.book if target.book else usable
        return at_book and offer.odds >= target.odds and not offer.lay

    offers = [o for o in fixture.offers if o.selection in names(target.selection) and is_wanted(o)]
    for offer in sorted(offers, key=lambda offer: -offer.odds):
        judgement = fixture.judgement(offer)
        if _stands(workspace, match, offer) and not (judgement and judgement.tier is Tier.VOID):
            if judgement:
                same = match, offer.selection, offer.book
                listed = (t for t in board.value if (t.match, t.selection, t.book) == same)
                stake = suggest_stake(workspace, fixture, judgement)
                judgement = next(listed, judgement._replace(stake=stake))
            subject = f"target {target.target_id} {match.match_id} {target.odds}"
            return _price_alert(workspace, subject, "Target reached", match, offer, judgement)
    return None


def _price_alert(
    workspace: Workspace,
    subject: str,
    kind: str,
    match: Match,
    offer: Offer,
    judgement: Judgement | None,
) -> Alert:
    settings = workspace.settings
    price = f"{format_odds(offer.odds, settings.odds_format)} with {book_title(offer.book)}"
    advice = "The model cannot price it, so no stake."
    if judgement:
        stake = "No stake: your bankroll, a cap or a better bet on the match leaves no room."
        if judgement.stake:
            stake = f"Stake {format_money(judgement.stake, settings.currency)}."
        elif judgement.tier is not Tier.VALUE:
            stake = f"No stake: {judgement.reason}."
        least = least_odds_text(judgement.min_odds, settings.odds_format)
        advice = f"Take {least} or more. " * bool(least) + f"{stake} Edge {judgement.edge:+.1%}."
    seen = f"price seen {workspace.local(offer.seen_at):%a %H:%M}"
    return Alert(
        subject,
        f"{kind}: {match.title}",
        f"{offer.selection.title} at {price}. {advice} "
        f"{competition(match.league).name}, {match.when(settings.zone)}; {seen}.",
    )


def note_open_bets(workspace: Workspace) -> None:
    """So that the watch can tell when one is settled, whichever program settles it."""
    now = workspace.clock.now()
    watched = _watched_bets(workspace)
    opened = {bet.bet_id: None for bet in unsettled_bets(workspace.records)}
    stored.note_run(workspace.prices, "bets", now, list((watched | opened).items()))


def settled_alerts(workspace: Workspace) -> Iterator[Alert]:
    now, watched = workspace.clock.now(), _watched_bets(workspace)
    kept = []
    for bet in bets_by_id(workspace.records, watched).values():
        noticed = (watched[bet.bet_id] or now.timestamp()) if bet.result else None
        if not noticed or now - from_epoch(noticed) <= _SETTLED_NEWS:
            kept.append((bet.bet_id, noticed))
            if noticed:
                yield _settled_alert(workspace, bet)
    stored.note_run(workspace.prices, "bets", now, kept)


def _watched_bets(workspace: Workspace) -> dict[int, float | None]:
    """By id, when the watch found each one settled."""
    return dict(stored.last_run(workspace.prices, "bets", workspace.clock.now()).outcome or ())


def _settled_alert(workspace: Workspace, bet: Bet) -> Alert:
    settings = workspace.settings
    return Alert(
        f"settled {bet.bet_id} {bet.placed_at.timestamp()}",
        f"Bet {bet.bet_id} settled: {describe_state(bet, settings)}",
        f"{describe_bet(bet, settings)}.",
    )


def deliver(workspace: Workspace, alerts: Sequence[Alert]) -> tuple[list[Alert], list[str]]:
    """Returns those new to the terminal, and a sentence for each address that failed.

    An alert that an address missed is sent in a later round, but only if it still stands.
    """
    prices, now = workspace.prices, workspace.clock.now()
    troubles = []
    for number, address in enumerate(_addresses(workspace), 1):
        channel = fingerprint(address)
        for alert in alerts:
            is_new = stored.claim_alert(prices, alert.subject, channel, now, "")
            if is_new and not _send(address, alert):
                stored.release_alert(prices, alert.subject, channel)
                troubles.append(f"{_failure(number, address)} The watch will try again.")
                break
    new = [a for a in alerts if stored.claim_alert(prices, a.subject, stored.TERMINAL, now, a.text)]
    return new, troubles


def send_test(workspace: Workspace) -> str:
    if not (addresses := _addresses(workspace)):
        raise UserError("There is no address to send to. Set alert_urls, outside the demo.")
    alert = Alert("", "soccerbet-tui", "Your alerts will arrive here.")
    if failed := [
        _failure(n, each) for n, each in enumerate(addresses, 1) if not _send(each, alert)
    ]:
        raise UserError(" ".join(failed))
    return f"Sent a test alert to {counted(len(addresses), 'address', 'addresses')}."


def recent_alerts(workspace: Workspace, limit: int) -> list[tuple[datetime, str]]:
    return stored.latest_alerts(workspace.prices, workspace.clock.now(), limit)


def _addresses(workspace: Workspace) -> tuple[str, ...]:
    return () if workspace.demo else workspace.settings.alert_urls


def _send(address: str, alert: Alert) -> bool:
    from soccerbet_tui.sources.alerts import send

    return send(address, clean(alert.title), clean(alert.body))


def _failure(number: int, address: str) -> str:
    return f"Could not send to alert address {number} ({address.partition(':')[0]})."
