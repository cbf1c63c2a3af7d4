"""The clubs tab: a match's two clubs side by side."""

from collections.abc import Callable

from soccerbet_tui.core.competitions.games import Figures
from soccerbet_tui.core.competitions.standings import FORM_MATCHES
from soccerbet_tui.core.text import counted
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.services.clubs.disagreement import why_it_differs
from soccerbet_tui.services.clubs.research import ClubForm, Research, research
from soccerbet_tui.services.worker.tasks import Task
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.club.rows import ClubKey, result_rows, signed
from soccerbet_tui.tui.kit.columns import Column, Name, Row, fit_names, note, section
from soccerbet_tui.tui.kit.form import form_letters
from soccerbet_tui.tui.kit.formats import Formats
from soccerbet_tui.tui.kit.jobs import Jobs
from soccerbet_tui.tui.kit.spans import Span, Styled, plain

_NAME_WIDTH = 9  # As wide as the figures beneath it.
_NARROW = 52
_WIDEST = 76  # Beyond it, a figure is too far from its label.
# Each row's label, and its figure. One with a gap in its name is shown as for and against.
_FIGURES = {
    "points": "points",
    " at home": "points_home",
    " away": "points_away",
    "v market": "points_over_market",
    "goals": "goals_{}",
    " at home ": "goals_{}_home",
    " away ": "goals_{}_away",
    "xG": "xg_{}",
    "shots": "shots_{}",
    " on goal": "shots_on_target_{}",
    "corners": "corners_{}",
    "cards": "cards_{}",
}


class ResearchTab:
    """It reads a match at once, and again in a job if some of it has yet to be worked out."""

    def __init__(self, workspace: Workspace, jobs: Jobs, redraw: Callable[[], None]) -> None:
        self._workspace, self._jobs, self._redraw = workspace, jobs, redraw
        self._found: Research | None = None

    def forget(self) -> None:
        self._found = None

    def rows(self, fixture: Fixture, formats: Formats, room: int) -> list[Row]:
        if not self._found or self._found.match != fixture.match:
            self._found = research(self._workspace, fixture.match)
            if self._found.pending:
                work = Task(research, fixture.match, compute=True)
                self._jobs.start("research", work, self._arrived)
        return research_rows(self._found, why_it_differs(fixture), formats, min(room, _WIDEST))

    def _arrived(self, found: Research) -> None:
        if self._found and self._found.match == found.match:
            self._found = found
            self._redraw()


def research_rows(found: Research, why: str, formats: Formats, room: int) -> list[Row]:
    day, home = found.match.date, found.match.home
    columns = [Column(shrink=8, grow=True), Column(), Column(right=True)]
    parts = [
        [*section("", columns, list(map(_club_row, found.clubs)), room), *[note(why)] * bool(why)],
        [*_figure_rows(found, room), note(Span(found.basis, "muted"))],
        [note(found.referee_note)] if found.referee else [],
        *(result_rows(x.recent, formats, room, x.club.name, day) for x in found.clubs),
        result_rows(found.meetings, formats, room, f"Meetings, for {home}", day)
        or [note(Span("No earlier meeting is stored.", "muted"))],
    ]
    return [row for part in parts if part for row in (note(""), *part)][1:]


def _club_row(form: ClubForm) -> Row:
    letters = form_letters("".join(game.result for game in reversed(form.recent[:FORM_MATCHES])))
    rest = form.figures["rest_days"]
    rested = "" if rest is None else f"rest {counted(int(rest), 'day')}"
    return Row(ClubKey(form.club), [Name(form.club.name, "strong"), letters, Span(rested, "muted")])


def _figure_rows(found: Research, room: int) -> list[Row]:
    width = _NAME_WIDTH if room < _NARROW else (room - 24) // 2
    names = (plain(fit_names([Name(form.club.name)], width)) for form in found.clubs)
    columns = [Column(grow=True), *(Column(name, right=True) for name in (*names, "league"))]
    rows = []
    for label, name in _FIGURES.items():
        home, away = (_figure(form.figures, name) for form in found.clubs)
        # In a league, what is scored is conceded, so one number serves unless the ground matters.
        usual = _figure(found.usual, name.format("for"))
        if plain(home) or plain(away):
            cells = [Span(label.rstrip(), "muted"), home, away, Span(plain(usual), "muted")]
            rows.append(Row(name, cells))
    return section("", columns, rows, room)


def _figure(figures: Figures, name: str) -> Styled:
    if name == "points_over_market":
        return signed(figures.get(name), 2)
    if "{}" not in name:
        return "" if (x := figures.get(name)) is None else format(x, ".2f" if x < 3 else ".1f")
    own, other = (figures.get(name.format(way)) for way in ("for", "against"))
    return "" if own is None or other is None else f"{own:.1f}-{other:.1f}"
