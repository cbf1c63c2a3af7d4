"""Which club each name means in one league's season: by rule, by shared matches, or by asking."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter

from soccerbet_tui.core.identity import club_names
from soccerbet_tui.core.identity.club_names import identify, name_key
from soccerbet_tui.core.identity.club_register import ClubRegister, Spelling
from soccerbet_tui.core.identity.reports import Source, StoredReport

_NAMES = attrgetter("home", "away")
_AGREEMENT = 0.75  # The share of a name's shared matches that must point to one club.
_FAR_MORE_OFTEN = 4
_RARELY = 2
MOST_COMPARED = 500  # Names in a season. Comparing them takes time by the square of their number.
_ENOUGH_SCORES = 5  # Where the opponents are unknown too, and only dates and scores can speak.


def match_clubs(
    register: ClubRegister, league: str, season: str, reports: Sequence[StoredReport]
) -> tuple[list[StoredReport], list[Spelling]]:
    """The reports under their clubs' names, less those that must wait; and what each name means.

    Each source is matched against those that outrank it, so the order of imports cannot matter.
    """
    by_source: dict[int, list[StoredReport]] = defaultdict(list)
    for report in reports:
        by_source[report.source].append(report)
    named: list[StoredReport] = []
    spellings = []
    for source, own in sorted(by_source.items()):
        uses = Counter(chain.from_iterable(map(_NAMES, own)))
        questions: dict[str, tuple[str, ...]] = {}
        if source == Source.RESULTS:
            clubs = {name: register.club_of(name) for name in uses}
            for report in own if len(set(clubs.values())) < len(clubs) else ():
                if clubs[report.home] == clubs[report.away]:  # They meet, so the list is wrong.
                    clubs |= {report.home: report.home, report.away: report.away}
            if len(uses) <= MOST_COMPARED:
                questions = _slips(register, season, own, clubs, uses)
            clubs = {name: club for name, club in clubs.items() if name not in questions}
        else:
            matcher = _Matcher(register, league, season, own, named)
            questions = matcher.match(sorted(uses, key=lambda name: (-uses[name], name)))
            clubs = matcher.clubs
        spellings += [
            Spelling(league, season, source, name, clubs.get(name), count, questions.get(name, ()))
            for name, count in uses.items()
        ]
        named += under_clubs(own, clubs)
    return named, spellings


def under_clubs(
    reports: Sequence[StoredReport], clubs: Mapping[str, str]
) -> Iterator[StoredReport]:
    """Those whose names are both known, with the clubs in place of the names."""
    for report in reports:
        home, away = clubs.get(report.home), clubs.get(report.away)
        if home and away and home != away:
            same = home == report.home and away == report.away
            yield report if same else report._replace(home=home, away=away)


def _slips(
    register: ClubRegister,
    season: str,
    reports: Sequence[StoredReport],
    clubs: dict[str, str],
    names: Counter[str],
) -> dict[str, tuple[str, ...]]:
    """Names that a season file uses once or twice, and that are very like a regular club's."""
    uses: Counter[str] = Counter()
    for name, count in names.items():
        uses[clubs[name]] += count
    regular = [club for club, count in uses.items() if count >= _FAR_MORE_OFTEN]
    questions = {}
    for name, club in clubs.items():
        if uses[club] > _RARELY or register.answer_for(name):
            continue
        if likely := club_names.misspelt_for(register.country, name, regular):
            met = {clubs[_opponent(r, name)] for r in reports if name in (r.home, r.away)}
            if met.isdisjoint(likely) and not register.plays_outside(season, name):
                questions[name] = tuple(likely)
    return questions


def _opponent(report: StoredReport, name: str) -> str:
    return report.away if report.home == name else report.home


class _Matcher:
    """One source's names, against the matches that better sources have given."""

    def __init__(
        self,
        register: ClubRegister,
        league: str,
        season: str,
        reports: Sequence[StoredReport],
        better: Sequence[StoredReport],
    ) -> None:
        self.clubs: dict[str, str] = {}
        self._register = register
        self._country = register.country
        self._league = league
        self._season = season
        self._source = reports[0].source
        self._roster = {club for report in better for club in (report.home, report.away)}
        self._roster_is_whole = len(better) >= len(self._roster) > 0
        self._by_day: dict[int, list[StoredReport]] = defaultdict(list)
        for report in better:
            self._by_day[report.day].append(report)
        self._by_name: dict[str, list[StoredReport]] = defaultdict(list)
        for report in reports:
            self._by_name[report.home].append(report)
            self._by_name[report.away].append(report)

    def match(self, names: list[str]) -> dict[str, tuple[str, ...]]:
        """Fill `clubs`, and give the candidates for each name that is left in doubt."""
        exact = {name_key(club): club for club in self._roster}
        for name in names:
            if club := self._register.answer_for(name) or exact.get(name_key(name)):
                self.clubs[name] = club
        if max(len(names), len(exact)) <= MOST_COMPARED:
            return self._compare(names)
        for name in self._open(names):
            self.clubs[name] = exact.setdefault(name_key(name), self._register.club_of(name))
        return {}

    def _compare(self, names: list[str]) -> dict[str, tuple[str, ...]]:
        # A fixture list spells clubs as the season files do, so a new name is likely a new club.
        as_results = self._source == Source.FIXTURES
        for name in self._open(names) if self._roster_is_whole or not as_results else ():
            self._take(name, self._among(name, self._roster, same_season=True))
        questions = self._slips(self._open(names)) if as_results else {}
        names = [name for name in names if name not in questions]
        while [name for name in self._open(names) if self._take(name, self._by_evidence(name))]:
            pass
        if as_results:
            self.clubs |= {name: self._register.club_of(name) for name in self._open(names)}
        # Exact spellings go first, so that a look-alike cannot claim their clubs.
        for name in sorted(self._open(names), key=lambda name: name not in self._elsewhere):
            self._take(name, self._from_another_season(name))
        for name in self._open(names):
            if self._take(name, self._named_already(name)):
                continue
            if self._source >= Source.STATISTICS and not self._roster_is_whole:
                continue  # It waits for results, which will settle most names without a question.
            if candidates := self._candidates(name):
                questions[name] = tuple(club_names.likeliest_first(name, candidates))
            elif not self._take(name, club_names.well_known(self._country, name)):
                self.clubs[name] = self._register.club_of(name)
        return questions

    def _slips(self, names: list[str]) -> dict[str, tuple[str, ...]]:
        """Names that no season file has, and that are very like a recent club's."""
        new = [name for name in names if self._register.club_of(name) not in self._elsewhere]
        if not new:
            return {}
        recent = self._recent - self._register.in_other_divisions(self._league, self._season)
        likely = {name: club_names.misspelt_for(self._country, name, recent) for name in new}
        return {name: tuple(clubs) for name, clubs in likely.items() if clubs}

    def _open(self, names: list[str]) -> list[str]:
        return [name for name in names if name not in self.clubs]

    def _unclaimed(self, clubs: set[str]) -> set[str]:
        return clubs - set(self.clubs.values())

    def _take(self, name: str, club: str | None) -> bool:
        if club is None or any(self._differ(name, n) for n, c in self.clubs.items() if c == club):
            return False
        self.clubs[name] = club
        return True

    def _differ(self, name: str, other: str) -> bool:
        """Two names are two clubs if they meet, or play different opponents on the same days."""
        if name_key(name) == name_key(other):
            return False
        ours = {report.day: _opponent(report, name) for report in self._by_name[name]}
        theirs = [(report.day, _opponent(report, other)) for report in self._by_name[other]]
        clashes = sum(
            day in ours
            and self.clubs.get(ours[day], "") != self.clubs.get(opponent)
            and not identify(self._country, opponent, [ours[day]], same_season=True)
            for day, opponent in theirs
        )
        # A long schedule may keep a stale date or two.
        return other in ours.values() or clashes * 10 > len(ours)

    def _among(self, name: str, clubs: set[str], *, same_season: bool = False) -> str | None:
        if (learned := self._learned.get(name_key(name))) in clubs:
            return learned
        return identify(self._country, name, clubs, same_season=same_season)

    @cached_property
    def _learned(self) -> dict[str, str]:
        return self._register.learned_before(self._season)

    @cached_property
    def _recent(self) -> set[str]:
        return self._register.in_results(near=self._season)

    @cached_property
    def _elsewhere(self) -> set[str]:
        return self._register.in_results() | set(self._learned.values())

    def _from_another_season(self, name: str) -> str | None:
        club = self._among(name, self._recent) or self._among(name, self._elsewhere)
        # A bare `Wimbledon` is more likely today's AFC Wimbledon than the club of the nineties.
        rivals = self._unclaimed(self._roster or (set() if club in self._recent else self._recent))
        doubtful = any(club_names.is_short_for(name, rival) for rival in rivals - {club})
        return None if doubtful else club

    def _by_evidence(self, name: str) -> str | None:
        """The club that played this name's matches: same days, same opponents or same scores."""
        with_opponent: Counter[str] = Counter()
        with_score: Counter[str] = Counter()
        for report in self._by_name[name] if self._by_day else ():
            opponent = self.clubs.get(_opponent(report, name))
            for club, other, scored in set(self._shared(name, report)):
                if other == opponent and (scored or club not in self.clubs.values()):
                    with_opponent[club] += 1
                elif scored and opponent is None:
                    with_score[club] += 1
        votes = with_opponent or with_score
        if not votes:
            return None
        [(club, count), *others] = votes.most_common(2)
        if club_names.known_to_differ(self._country, name, club) and count < _ENOUGH_SCORES:
            return None
        if with_opponent:
            return club if count >= _AGREEMENT * votes.total() else None
        runner_up = others[0][1] if others else 0
        return club if count >= max(_ENOUGH_SCORES, 2 * runner_up) else None

    def _shared(self, name: str, report: StoredReport) -> Iterator[tuple[str, str, bool]]:
        """(club in the name's place, its opponent, whether scores agree) for matches that day."""
        for day in (report.day - 1, report.day, report.day + 1):
            for other in self._by_day.get(day, ()):
                scored = report.score is not None and other.score is not None
                if not scored or report.score == other.score:
                    pair = (other.home, other.away)
                    yield (*pair, scored) if report.home == name else (pair[1], pair[0], scored)

    def _named_already(self, name: str) -> str | None:
        """One source may spell a club in two ways. Schedules shorten names from some round on."""
        is_schedule = self._source == Source.SCHEDULE
        same = [other for other in self.clubs if name_key(other) == name_key(name)]
        other = (
            same[0] if same else identify(self._country, name, self.clubs, same_season=is_schedule)
        )
        if other:
            return self.clubs[other]
        longer = {
            club for other, club in self.clubs.items() if club_names.is_short_for(name, other)
        }
        return longer.pop() if is_schedule and len(longer) == 1 else None

    def _candidates(self, name: str) -> set[str]:
        """The clubs that a name might yet mean. With none, it is a club of its own."""
        nearby = self._roster | self._unclaimed(self._recent)
        nearby |= self._perhaps_mistyped(name)
        alike = {club for club in nearby if club_names.looks_like(name, club)}
        possible = {
            club
            for club in alike | self._unclaimed(self._roster)
            if club_names.is_short_for(name, club)
            or not club_names.known_to_differ(self._country, name, club)
        }
        return possible or (self._roster if self._roster_is_whole else set())

    def _perhaps_mistyped(self, name: str) -> set[str]:
        """This source's own clubs that are named far more often, and never on this name's days."""
        days = {report.day for report in self._by_name[name]}
        return {
            club
            for other, club in self.clubs.items()
            if len(self._by_name[other]) >= _FAR_MORE_OFTEN * len(days)
            and not any(report.day in days for report in self._by_name[other])
        }
