"""Live prices and scores from the providers. Credits are spent only on a plan that was shown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from soccerbet_tui.core.competitions.catalogue import CompetitionKind, competition
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.prices.books import book_title
from soccerbet_tui.core.prices.snapshots import Snapshot
from soccerbet_tui.core.progress import Progress, silent
from soccerbet_tui.core.text import counted
from soccerbet_tui.services.clubs.leagues import resolve_leagues
from soccerbet_tui.services.clubs.matches import resolve_events, stored_matches
from soccerbet_tui.services.demo.live import simulated_snapshots
from soccerbet_tui.services.feeds.status import LIVE_PATH
from soccerbet_tui.services.feeds.sync import DEFAULT_SEASONS, leagues_in_feed, sync
from soccerbet_tui.services.feeds.sync_report import SyncReport, sentence
from soccerbet_tui.services.files.aliases import questions
from soccerbet_tui.services.ledger.settlement import awaiting_results, settle
from soccerbet_tui.services.prices.budget import check_affordable, paying
from soccerbet_tui.services.prices.live_links import keep_snapshot
from soccerbet_tui.services.prices.providers import providers_on
from soccerbet_tui.services.week.rounds import warm
from soccerbet_tui.services.week.views import WEEK
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.feeds.http import Downloader
from soccerbet_tui.sources.providers.base import Get, KeyRefused, NotListed, Provider
from soccerbet_tui.sources.providers.catalogue import all_providers
from soccerbet_tui.store.downloads import note_download

_LEAGUES_NAMED = 3


class Request(NamedTuple):
    provider: str
    league: str
    scores: bool
    markets: tuple[str, ...] | None = None  # In place of the settings'. With none, only scores.


@dataclass(frozen=True)
class LivePlan:
    requests: tuple[Request, ...]
    uncovered: tuple[str, ...]
    cost: int  # At most: a reply with no matches is free.
    credits_left: int | None

    @property
    def leagues(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(request.league for request in self.requests))

    @property
    def scores(self) -> tuple[str, ...]:
        """The leagues whose scores are fetched too."""
        return tuple(dict.fromkeys(each.league for each in self.requests if each.scores))

    def describe(self) -> str:
        what = "Live prices and scores" if self.scores else "Live prices"
        names = ", ".join(competition(code).name for code in self.leagues)
        where = names if len(self.leagues) <= _LEAGUES_NAMED else f"{len(self.leagues)} leagues"
        cost = counted(self.cost, "credit")
        return f"{what} for {where} will cost up to {cost}{_left(self.credits_left)}."


def plan_live(
    workspace: Workspace,
    leagues: Sequence[str] = (),
    progress: Progress = silent,
    all_scores: bool = False,
    free: bool = False,
) -> LivePlan:
    """Free. Unless `all_scores`, scores are fetched only where a bet is waiting for one.

    With `free`, it leaves out the providers that charge.
    """
    if workspace.demo:
        raise UserError("The demo is simulated, so it has no live prices.")
    if not (providers := providers_on(workspace, free)):
        raise UserError(" ".join(each.how_to_turn_on for each in all_providers().values()))
    codes = resolve_leagues(workspace, leagues) or leagues_in_feed(workspace, leagues)
    offered = dict.fromkeys(code for provider in providers for code in provider.leagues)
    if offered.keys().isdisjoint(codes):
        raise UserError(f"There are live prices only for {', '.join(offered)}.")
    requests, cost = [], 0
    for provider in providers:
        if not (covered := [code for code in codes if code in provider.leagues]):
            continue
        scores = _scores_wanted(workspace, provider, covered, all_scores)
        requests += [Request(provider.name, code, code in scores) for code in covered]
        cost += provider.cost(len(covered), len(scores))
        tick = partial(progress, 0, 1, "Credits left")
        with Downloader(provider.host, tick, provider.key) as downloader:
            try:
                provider.check(downloader.get)
            except UserError as error:
                note_download(workspace.cache, covered, LIVE_PATH, False, sentence(str(error)))
                raise
    check_affordable(workspace, cost)
    uncovered = tuple(code for code in codes if code not in offered)
    return LivePlan(tuple(requests), uncovered, cost, _credits_left(providers))


def refresh_live(workspace: Workspace, plan: LivePlan, progress: Progress = silent) -> SyncReport:
    report = fetch_live(workspace, plan, progress)
    warm(workspace, progress)
    return report


def fetch_live(workspace: Workspace, plan: LivePlan, progress: Progress) -> SyncReport:
    """Each league's prices are stored as they arrive, so a later failure wastes nothing."""

    def tick() -> None:
        title = f"Live prices for {competition(request.league).name}"
        progress(plan.requests.index(request), len(plan.requests), title)

    asked = {request.provider for request in plan.requests}
    report, providers = SyncReport(), [p for p in providers_on(workspace) if p.name in asked]
    priced: set[str] = set()
    troubles: dict[str, str] = {}
    for provider in providers:
        refusal = ""
        with Downloader(provider.host, tick, provider.key) as downloader:
            for request in (each for each in plan.requests if each.provider == provider.name):
                trouble, code = refusal, request.league
                if not refusal:
                    try:
                        priced |= _prices(workspace, provider, downloader.get, request, report)
                        _scores(workspace, provider, downloader.get, request, report)
                    except NotListed as absent:
                        report.note(code, str(absent))
                    except UserError as error:
                        trouble = sentence(str(error))
                        refusal = trouble if isinstance(error, KeyRefused) else ""
                if trouble:
                    report.fail(f"{code} live prices", trouble)
                troubles[code] = troubles.get(code) or trouble
                note_download(
                    workspace.cache, [code], LIVE_PATH, not troubles[code], troubles[code]
                )
    for code in plan.uncovered:
        report.note(code, "no live prices are offered")
    spent = counted(sum(provider.credits_spent for provider in providers), "credit")
    matches = counted(len(priced), "match", "matches")
    report.done = f"Live prices for {matches}: {spent} spent{_left(_credits_left(providers))}."
    if all(provider.is_free for provider in providers):
        report.done = f"Fair prices for {matches}."
    report.settled = settle(workspace).summary
    report.questions = len(questions(workspace))
    return report


def refresh_free(
    workspace: Workspace, leagues: Sequence[str] = (), progress: Progress = silent
) -> SyncReport | None:
    """None if no free provider is on for any of the leagues."""
    codes = resolve_leagues(workspace, leagues)
    if workspace.demo and workspace.settings.polymarket:
        return _simulate(workspace, codes, progress)
    covered = [c for c in codes if any(c in p.leagues for p in providers_on(workspace, free=True))]
    if not covered:
        return None
    return refresh_live(workspace, plan_live(workspace, covered, progress, free=True), progress)


def sync_all_free(
    workspace: Workspace,
    leagues: Sequence[str] = (),
    seasons: int = DEFAULT_SEASONS,
    progress: Progress = silent,
) -> SyncReport:
    """The feeds, and then the free providers that are on."""
    report = sync(workspace, leagues, seasons, progress)
    if live := refresh_free(workspace, leagues, progress):
        report.add(live)
    return report


def _simulate(workspace: Workspace, codes: Sequence[str], progress: Progress) -> SyncReport:
    report, newest = SyncReport(), {}
    for snapshot in simulated_snapshots(workspace, codes):
        keep_snapshot(workspace, snapshot)
        newest[snapshot.league] = snapshot
    for snapshot in newest.values():
        _note_ignored(report, snapshot, book_title(snapshot.provider))
    priced = sum(bool(event.lines) for snapshot in newest.values() for event in snapshot.events)
    report.done = f"Simulated fair prices for {counted(priced, 'match', 'matches')}."
    warm(workspace, progress)
    return report


def _note_ignored(report: SyncReport, snapshot: Snapshot, name: str) -> None:
    soon = snapshot.fetched_at + WEEK
    reasons = Counter(e.ignored for e in snapshot.events if e.ignored and e.kickoff <= soon)
    for why, count in reasons.items():
        subject = f"{snapshot.league} ({counted(count, 'match', 'matches')})"
        report.note(subject, f"{name}'s market is {why}, so it was ignored")


def _prices(
    workspace: Workspace, provider: Provider, get: Get, request: Request, report: SyncReport
) -> set[str]:
    """Returns a name for each match that has prices."""
    code = request.league
    if request.markets == ():
        return set()
    if request.markets:
        provider.settings = replace(provider.settings, live_markets=request.markets)
    with paying(workspace, provider, code, scores=False):
        snapshot = provider.snapshot(get, code, workspace.clock.now())
    links = keep_snapshot(workspace, snapshot)
    if waiting := sum(not link.match_id for link in links):
        matches = counted(waiting, "match", "matches")
        report.note(code, f"the prices of {matches} are kept until a club's name is confirmed")
    if provider.unread:
        matches = counted(provider.unread, "match", "matches")
        report.note(code, f"left out {matches} for which {provider.host.name} lacks a time or club")
    report.leagues = tuple(dict.fromkeys((*report.leagues, code)))
    _note_ignored(report, snapshot, provider.host.name)
    if finals := [event.final for event in snapshot.started if event.final]:
        resolve_events(workspace, finals)
    priced = {(event.home, event.away) for event in snapshot.events if event.lines}
    return {x.match_id or str(x.link_id) for x in links if (x.event.home, x.event.away) in priced}


def _scores(
    workspace: Workspace, provider: Provider, get: Get, request: Request, report: SyncReport
) -> None:
    if request.scores:
        try:
            with paying(workspace, provider, request.league, scores=True):
                finals = provider.scores(get, request.league, workspace.clock.now())
            resolve_events(workspace, finals)
        except UserError as error:
            report.fail(f"{request.league} scores", str(error))


def _scores_wanted(
    workspace: Workspace, provider: Provider, codes: Sequence[str], every: bool
) -> set[str]:
    if provider.scores_reach is None:
        return set()
    now, oldest = workspace.clock.now(), workspace.clock.today() - provider.scores_reach
    matches = [
        leg.match for bet in awaiting_results(workspace) for leg in bet.legs if not leg.score
    ]
    if provider.is_free:  # Then any league match without a result is worth asking about.
        codes = [code for code in codes if competition(code).kind is CompetitionKind.LEAGUE]
        recent = stored_matches(workspace, codes, oldest, workspace.clock.today())
        matches += [m for m in recent if (m.score is None or m.unconfirmed) and not m.postponed]
    wanted = {match.league for match in matches if match.date >= oldest and match.has_finished(now)}
    return {code for code in codes if every or code in wanted}


def _credits_left(providers: Iterable[Provider]) -> int | None:
    known = [each.credits_left for each in providers if each.credits_left is not None]
    return sum(known) if known else None


def _left(credits: int | None) -> str:
    return "" if credits is None else f"; {credits:,} left"
