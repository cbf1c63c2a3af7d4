"""The Lab's results: a headline over tabs of charts and tables."""

from functools import partial

from textual.app import ComposeResult

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.tui.kit.chart import Chart
from soccerbet_tui.tui.kit.columns import note
from soccerbet_tui.tui.kit.keys import remappable_key
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.spans import Span
from soccerbet_tui.tui.kit.widgets import Pane, TabBar, TextView
from soccerbet_tui.tui.lab.views import Findings, LabView, TabContent

MODELS_TAB = "models"
_TABS = ("bank", "edge", "calibration", "response", "draws", "goals", "tables", "bets", MODELS_TAB)
_ROOM_FOR_BOTH = 32  # The terminal's lines. Below this a chart has the pane to itself.
WELCOME = (
    "Replay a strategy on your stored matches. Each forecast knows only what was known before its "
    "round, and each bet is struck at the early prices.",
    "",
    "Watch CLV, the bets' edge at the closing line. It shows skill after hundreds of bets, where "
    "profit needs many thousands.",
    "",
    "Enter in the form runs the backtest.",
)
_key = partial(remappable_key, "lab")


class Results(Pane):
    DEFAULT_CSS = """
    Results > TextView { padding: 0 1; }
    Results > Chart { margin-right: 1; }
    Results.tall > TabBar { margin: 1 0; }
    Results.charted > RowList { height: auto; max-height: 11; }
    Results.charted.tall > RowList { margin-top: 1; }
    """
    BINDINGS = [
        _key(
            "left,left_square_bracket,h",
            "tab(-1)",
            "previous_view",
            "The previous view.",
            hint="view",
        ),
        _key("right,right_square_bracket,l", "tab(1)", "next_view", "The next view.", hint="view"),
        _key("p", "page(-1)", "previous_page", "This view's previous page.", hint="page"),
        _key("n", "page(1)", "next_page", "This view's next page.", hint="page"),
    ]

    def __init__(self) -> None:
        super().__init__(title="2 Results")
        self.headline = TextView()
        self.tab_bar = TabBar(_TABS)
        self.chart = Chart(empty="There is nothing to draw.")
        self.table = RowList(cursor=False)
        self._title = "2 Results"
        self._tabs: dict[str, TabContent] = {}
        self._page = 0
        self._waiting: dict[bool, str] = {}  # Why a tab is empty, by whether it is the models'.

    def compose(self) -> ComposeResult:
        yield from (self.headline, self.tab_bar, self.chart, self.table)

    def on_mount(self) -> None:
        self._draw()

    def on_resize(self) -> None:
        if self._is_tall != self.has_class("tall"):
            self._draw()

    def on_tab_bar_changed(self) -> None:
        self._turn_to(0)

    def show_findings(self, findings: Findings) -> None:
        self._title = f"2 {findings.title}"
        self._tabs.update(findings.tabs)
        self.headline.show(*findings.headline, *(findings.remarks if self._is_tall else ()))
        self._turn_to(0)

    def show_ranking(self, ranking: TabContent) -> None:
        self._tabs[MODELS_TAB] = ranking
        self._draw()

    def clear(self, why: str, *, ranking: bool = False) -> None:
        """Empty the backtest's tabs, or the models', so that old figures never pass for new."""
        self._waiting[ranking] = why
        self._tabs = {n: tab for n, tab in self._tabs.items() if (n == MODELS_TAB) != ranking}
        if not ranking:
            self._title = "2 Results"
            self.headline.show()
        self._turn_to(0)

    def action_tab(self, direction: int) -> None:
        self.tab_bar.step(direction)

    def action_page(self, direction: int) -> None:
        tab = self._tabs.get(self.tab_bar.active)
        if not tab or len(tab) < 2:
            raise UserError("This view has only one page.")
        self._turn_to((self._page + direction) % len(tab))

    @property
    def _is_tall(self) -> bool:
        return self.app.size.height >= _ROOM_FOR_BOTH

    def _turn_to(self, page: int) -> None:
        self._page = page
        self.table.rewind()
        self._draw()

    def _draw(self) -> None:
        tab = self._tabs.get(self.tab_bar.active)
        view = tab[self._page] if tab else LabView()
        pages = f"{view.page} · n next page" if tab and len(tab) > 1 else ""
        self.set_title(self._title, pages)
        self.chart.display = charted = bool(view.series)
        self.update_classes({"charted": charted, "tall": self._is_tall})
        if charted:
            self.chart.show(
                view.series,
                x_format=view.x_format,
                y_format=view.y_format,
                x_limits=view.x_limits,
                caption=view.caption,
            )
        rows = view.table.rows if self._is_tall or not charted else ()
        if not tab:
            why = self._waiting.get(self.tab_bar.active == MODELS_TAB)
            rows = [note(Span(line, "muted")) for line in ("", *([why] if why else WELCOME))]
        self.table.show(
            rows, columns=view.table.columns, empty="" if charted else "Nothing to list."
        )
