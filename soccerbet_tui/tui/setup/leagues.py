"""Finding leagues by name, following them and switching between them."""

from soccerbet_tui.services.clubs.leagues import drop, follow, list_leagues
from soccerbet_tui.services.week.views import EVERYTHING, view_name
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.tui.kit.columns import Column, Row
from soccerbet_tui.tui.kit.dialogs import Picker
from soccerbet_tui.tui.kit.spans import Span

COLUMNS = [
    Column("league", shrink=14, grow=True),
    Column("country", shrink=8),
    Column("code", shrink=4, drop=1),
    Column("matches", right=True),
]
_EVERYTHING = Row(EVERYTHING, [view_name(EVERYTHING), Span("all followed", "muted"), "", ""])


def league_rows(workspace: Workspace) -> list[Row]:
    """Those followed first, then those with matches. The demo has only its own."""
    leagues = sorted(list_leagues(workspace), key=lambda x: (not x.followed, not x.matches))
    return [
        Row(
            each.code,
            [
                each.name,
                Span(each.country, "muted"),
                Span(each.code, "muted"),
                Span(f"{each.matches:,}" if each.matches else "", "muted"),
            ],
        )
        for each in leagues
        if each.matches or not workspace.demo
    ]


class LeaguePicker(Picker):
    """A tick follows or drops at once. Enter answers with the one under the cursor."""

    def __init__(self, workspace: Workspace, current: str) -> None:
        followed = workspace.settings.leagues
        super().__init__(
            "Leagues",
            [_EVERYTHING, *league_rows(workspace)] if followed else league_rows(workspace),
            COLUMNS,
            current=current,
            ticked=followed,
            hint="enter show · tab or space follow, drop",
        )
        self._workspace = workspace

    def action_tick(self) -> None:
        if isinstance(code := self.list.key, str) and code != EVERYTHING:
            followed = code in self._workspace.settings.leagues
            (drop if followed else follow)(self._workspace, [code])
            super().action_tick()
            self.app.data_changed()

    def action_tick_all(self) -> None:
        super().action_tick_all()
        follow(self._workspace, [str(row.key) for row in self.list.rows if row.key != EVERYTHING])
        self.app.data_changed()

    def _marked(self, row: Row) -> Row:
        return row._replace(cells=["", *row.cells]) if row is _EVERYTHING else super()._marked(row)

    def accept(self) -> None:
        if isinstance(code := self.list.key, str):
            if code not in self._workspace.settings.leagues:
                self.action_tick()
            self.close(code)
