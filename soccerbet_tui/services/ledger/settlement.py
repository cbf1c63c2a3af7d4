"""Settling bets from stored results, or from a score that the user types."""

from contextlib import suppress
from datetime import date
from functools import cache, lru_cache, partial
from typing import NamedTuple

from soccerbet_tui.core.clock import YEARS, Clock
from soccerbet_tui.core.competitions.matches import Match, Score
from soccerbet_tui.core.competitions.statistics import match_facts
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.identity.meetings import SAME_MATCH_DAYS
from soccerbet_tui.core.ledger.bets import Bet, Doubt, Leg, Reason, Status
from soccerbet_tui.core.ledger.entries import BetFilter, Receipt
from soccerbet_tui.core.ledger.settlement import (
    dated,
    reads_statistics,
    with_delay,
    with_legs,
    with_news,
    with_reversal,
    with_score,
    with_statistics,
)
from soccerbet_tui.core.ledger.words import describe_state, score_text
from soccerbet_tui.core.markets.facts import MatchFacts
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.probability.grid import Chances
from soccerbet_tui.core.text import clean, counted, quoted
from soccerbet_tui.services.clubs.matches import relink, reversed_match
from soccerbet_tui.services.ledger.outrights import with_season_news
from soccerbet_tui.services.ledger.recording import get_bet, leg_of, list_bets
from soccerbet_tui.services.prices.closing import feed_closes, live_close
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.store import matches
from soccerbet_tui.store.ledger import audit
from soccerbet_tui.store.ledger.bet_versions import bets_by_id, unsettled_bets, unsettled_ids
from soccerbet_tui.store.ledger.journal import append
from soccerbet_tui.tips import clv

_BETS_AT_ONCE = 5_000  # Each takes about 10 kB while it is settled.


class Settled(NamedTuple):
    settled: tuple[Bet, ...] = ()
    to_review: tuple[Bet, ...] = ()
    updated: int = 0  # Others, whose CLV, confirmed score or link to a match has changed.

    @property
    def summary(self) -> str:
        """Empty when nothing happened."""
        parts = {
            "Settled {}.": len(self.settled),
            "Sent {} to review.": len(self.to_review),
            "Updated {} from the results.": self.updated,
        }
        return " ".join(text.format(counted(n, "bet")) for text, n in parts.items() if n)


class ResultLookup:
    """What the cache says about bets' matches, with each question asked once."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._now = workspace.clock.now()
        recent = lru_cache(_BETS_AT_ONCE)
        self._relink = recent(partial(relink, workspace))
        self._reversed = cache(partial(reversed_match, workspace))
        self._zone = workspace.settings.zone
        # A replay hides closing prices with the result, but not which markets had them.
        self._closing = recent(partial(matches.closing_forecast, workspace.cache, Clock(None)))
        self._seasons = cache(partial(matches.seasons_of, workspace.cache))

    def applied_to(self, bet: Bet) -> Bet:
        legs = {place: self._leg(bet, leg) for place, leg in enumerate(bet.legs)}
        if tuple(legs.values()) == bet.legs:
            return bet
        return dated(with_legs(bet, legs), self._now)

    def concerns(self, groups: list[audit.SettledLegs]) -> set[int]:
        """The ids of the settled bets that the cache disagrees with, or can add to."""
        groups = [legs for legs in groups if self._covers(legs.league, legs.season)]
        ids = {legs.match_id for legs in groups}
        by_id = matches.matches_by_id(self._workspace.cache, self._workspace.clock, ids)
        differing = (legs for legs in groups if self._differ(legs, by_id.get(legs.match_id)))
        return {bet_id for legs in differing for bet_id in legs.bet_ids}

    def _differ(self, legs: audit.SettledLegs, match: Match | None) -> bool:
        if match is None or match.date != legs.day:
            return True
        if match.score is None:
            return False
        if match.score != legs.score or match.unconfirmed or not legs.confirmed:
            return True
        if legs.statistics and legs.statistics != self._statistics(match.match_id):
            return True
        return not legs.closed and self._closing(match.match_id) is not None

    def _covers(self, league: str, season: str) -> bool:
        """Whether the season is in the cache. If not, a missing match means nothing."""
        return any(span.season == season for span in self._seasons(league))

    def _leg(self, bet: Bet, leg: Leg) -> Leg:
        ours = leg.match
        if not ours.match_id:
            is_waiting = leg.is_outright and not bet.result
            return with_season_news(self._workspace, leg) if is_waiting else leg
        match = self._relink(
            ours.league, ours.season, ours.home, ours.away, ours.meeting, ours.date
        )
        # If the grounds were exchanged, the match with the bet's id is now the return fixture.
        is_near = match and abs((match.date - ours.date).days) <= SAME_MATCH_DAYS
        if not is_near and (other := self._reversed(ours.league, ours.home, ours.away, ours.date)):
            return leg if bet.result else with_reversal(leg, other)
        if match:
            leg = with_news(with_reversal(leg, None), match)
        if match and reads_statistics(leg, match):
            leg = with_statistics(leg, self._statistics(match.match_id))
        if not bet.result and (match or self._covers(ours.league, ours.season)):
            leg = with_delay(leg, match, self._now)
        leg = leg._replace(closing=self._closing_chances(leg, match))
        # The source may have a kick-off time that was unknown, or different, when the bet was made.
        played = match if match and match.kickoff and match.date == leg.match.date else leg.match
        timed = leg._replace(match=leg.match._replace(kickoff=played.kickoff))
        figures = clv.without_in_play_figures(timed, bet.placed_at, self._zone)
        return leg if figures == timed else figures

    def _statistics(self, match_id: str) -> MatchFacts:
        found = matches.match_statistics(self._workspace.cache, self._workspace.clock, [match_id])
        return match_facts(None, found.get(match_id, {}))

    def _closing_chances(self, leg: Leg, match: Match | None) -> Chances | None:
        """The leg's chances at the close. Once found they are kept, even without the cache."""
        if not isinstance(leg.selection, Selection) or not (
            market := clv.closing_market(leg.selection)
        ):
            return None
        is_due = leg.closing or (leg.score is not None and match and match.score is not None)
        if not (is_due and match):
            return leg.closing
        if not feed_closes(match.league, market) and (
            live := live_close(self._workspace, match, leg.selection)
        ):
            return leg.closing or live.chances
        if not (close := self._closing(match.match_id)):
            return leg.closing
        chances = clv.closing_chances(close, leg.selection)
        return chances and (leg.closing or chances)


def settle(workspace: Workspace) -> Settled:
    """Settle what the results allow, and send to review what they leave in doubt."""
    return _settle(workspace, with_open_bets=True)


def recheck_settled_bets(workspace: Workspace) -> None:
    """After an upgrade, so that the first report already follows this version's rules."""
    with suppress(UserError):  # The cache is unusable. The next `settle` makes the same check.
        _settle(workspace, with_open_bets=False)


def _settle(workspace: Workspace, *, with_open_bets: bool) -> Settled:
    records = workspace.records
    if not audit.has_legs(records):
        return Settled()
    news, last = ResultLookup(workspace), audit.last_mark(records)
    mark, first = _mark(workspace, last)
    due = unsettled_ids(records) if with_open_bets else set()
    if mark != last:
        due |= news.concerns(audit.settled_legs(records, last.version_id, first))
        due |= audit.bets_with_figures(records, last.version_id)
    ids = sorted(due)
    batches = [ids[at : at + _BETS_AT_ONCE] for at in range(0, len(ids), _BETS_AT_ONCE)]
    # Look first without the write lock: there is usually nothing to do.
    if mark == last and not any(_changes(workspace, news, batch) for batch in batches):
        return Settled()
    with records.transaction():
        audit.save_mark(records, mark)
        parts = [_apply(workspace, _changes(workspace, news, batch)) for batch in batches]
    return Settled(
        tuple(bet for part in parts for bet in part.settled),
        tuple(bet for part in parts for bet in part.to_review),
        sum(part.updated for part in parts),
    )


def _mark(workspace: Workspace, last: audit.AuditMark) -> tuple[audit.AuditMark, date | None]:
    """The present state, and the first day on which matches may have changed since the last."""
    leagues = matches.stored_leagues(workspace.cache)
    digest_before = partial(matches.input_digest, workspace.cache, workspace.clock, leagues)
    digest, version = digest_before(date(YEARS[-1], 1, 1)), audit.newest_version(workspace.records)
    if digest == last.digest:
        return last._replace(version_id=version), None
    recent = date(workspace.clock.today().year - 1, 7, 1)
    mark = audit.AuditMark(digest, f"{recent} {digest_before(recent)}", version)
    return mark, recent if mark.old_digest == last.old_digest else date.min


def _changes(workspace: Workspace, news: ResultLookup, ids: list[int]) -> list[tuple[Bet, Bet]]:
    """Each bet that the results change, as it is and as it should be."""
    bets = bets_by_id(workspace.records, ids).values()
    return [(bet, new) for bet in bets if (new := news.applied_to(bet)) is not bet]


def _apply(workspace: Workspace, changes: list[tuple[Bet, Bet]]) -> Settled:
    if not changes:
        return Settled()
    settled = [new for old, new in changes if new.result and not old.result]
    doubted = [new for old, new in changes if new.status is Status.REVIEW != old.status]
    reported = {bet.bet_id for bet in (*settled, *doubted)}  # One bet can be in both.
    outcome = Settled(tuple(settled), tuple(doubted), len(changes) - len(reported))
    updates = [new for _, new in changes]
    now = workspace.clock.now()
    receipt = append(workspace.records, now, "settle", outcome.summary, updates, automatic=True)
    stored = {bet.bet_id: bet for bet in receipt.bets}
    return outcome._replace(settled=tuple(stored[bet.bet_id] for bet in settled))


def awaiting_results(workspace: Workspace) -> list[Bet]:
    """Open bets with a match that has finished, but whose result is not loaded."""
    now = workspace.clock.now()

    def is_due(leg: Leg) -> bool:
        decided = leg.score is not None or leg.verdict or (leg.doubt and leg.doubt.score)
        return bool(leg.match.match_id) and not decided and leg.match.has_finished(now)

    return [bet for bet in unsettled_bets(workspace.records) if any(map(is_due, bet.legs))]


def type_score(workspace: Workspace, match_id: str, score: Score) -> Receipt:
    """Settle every bet on the match at once. A source later confirms the score, or queries it."""
    with workspace.records.transaction():
        bets = list_bets(workspace, BetFilter(match_id=match_id, paper=None), descending=False)
        if not clean(match_id) or not bets:
            raise UserError(f"You have no bet on {quoted(match_id, 80)}.")
        return _type_score(workspace, bets, clean(match_id), score)


def type_bet_score(workspace: Workspace, bet_id: int, score: Score, leg: int = 0) -> Receipt:
    """The same for the match of one of a bet's legs, which may be outside our data."""
    with workspace.records.transaction():
        bet = get_bet(workspace, bet_id)
        chosen = leg_of(bet, leg)
        if chosen.match.match_id:
            return type_score(workspace, chosen.match.match_id, score)
        if isinstance(chosen.selection, str):
            raise UserError(f"A score cannot decide {quoted(chosen.selection)}. Settle it by hand.")
        where = BetFilter(first=chosen.match.date, paper=None)
        others = list_bets(workspace, where._replace(statuses=(Status.OPEN, Status.REVIEW)))
        others += list_bets(workspace, where._replace(text=chosen.match.home))
        bets = sorted({bet, *others}, key=lambda each: each.bet_id)
        return _type_score(workspace, bets, chosen.event, score)


def _type_score(workspace: Workspace, bets: list[Bet], event: str, score: Score) -> Receipt:
    now, news = workspace.clock.now(), ResultLookup(workspace)
    changed = []
    for bet in bets:
        legs = {n: _typed(leg, score) for n, leg in enumerate(bet.legs) if leg.event == event}
        if (new := with_legs(bet, legs)) != bet:
            changed.append(news.applied_to(dated(new, now)))
    leg = next(leg for bet in bets for leg in bet.legs if leg.event == event)
    result = f"{leg.title} {score_text(score)}"
    if not changed:
        return Receipt(None, f"Your bets already have {result}.")
    states = [f"bet {x.bet_id} is {describe_state(x, workspace.settings)}" for x in changed[:3]]
    others = [f"and {len(changed) - 3:,} more"] if len(changed) > 3 else []
    summary = f"Typed {result}: {'; '.join(states + others)}."
    receipt = append(workspace.records, now, "score", summary, changed)
    early = () if leg.match.has_started(now) else (f"{leg.title} has not started yet.",)
    return receipt._replace(warnings=early)


def _typed(leg: Leg, score: Score) -> Leg:
    if leg.score == score and not leg.doubt:
        return leg
    # A user who types over a score that they have seen has already decided against it.
    seen = leg.doubt.score if leg.doubt else None if leg.typed else leg.score
    if leg.doubt and leg.doubt.reason is Reason.EXTRA_TIME:
        seen = None  # Should it prove to be the score after 90 minutes, that is news.
    overruled = Doubt(Reason.CHANGED, leg.match.date, seen) if seen else leg.dismissed
    return with_score(leg, score, typed=True)._replace(dismissed=overruled)
