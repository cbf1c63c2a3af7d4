"""Every bet, a page at a time, with the one under the cursor in full."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from textual.app import ComposeResult
from textual.message import Message

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.bets import Bet
from soccerbet_tui.core.ledger.entries import BetFilter, BetOrder
from soccerbet_tui.core.ledger.tallies import Tally
from soccerbet_tui.core.text import counted
from soccerbet_tui.services.ledger.performance import tally
from soccerbet_tui.services.ledger.recording import count_bets, get_bet, list_bets
from soccerbet_tui.services.ledger.undo import bet_history
from soccerbet_tui.tui.kit.columns import Row
from soccerbet_tui.tui.kit.dialogs import Picker
from soccerbet_tui.tui.kit.rows import RowList
from soccerbet_tui.tui.kit.spans import joined, plain
from soccerbet_tui.tui.kit.widgets import Pane
from soccerbet_tui.tui.ledger.bet_actions import BET_KEYS, BetTab
from soccerbet_tui.tui.ledger.bet_views import BET_COLUMNS, bet_details, bet_row, tally_figures
from soccerbet_tui.tui.ledger.filters import describe_filter
from soccerbet_tui.tui.ledger.tab import FILTER_KEYS, TabHost, key
from soccerbet_tui.tui.slip.screen import SlipScreen

PAGE = 100
_ALPHABETICAL = ("match", "selection", "account", "status")


class PageList(RowList):
    """Says when the cursor would leave the page, for its owner to turn it."""

    @dataclass
    class Left(Message):
        direction: int
        to_the_end: bool

    def action_move(self, step: int) -> None:
        if step and self.index == (0 if step < 0 else len(self.rows) - 1):
            self.post_message(self.Left(1 if step > 0 else -1, to_the_end=False))
        else:
            super().action_move(step)

    def action_end(self, direction: int) -> None:
        super().action_move(direction * len(self.rows))
        self.post_message(self.Left(direction, to_the_end=True))


class BetsTab(BetTab):
    DEFAULT_CSS = "BetsTab #bet { height: 30%; min-height: 6; max-height: 14; }"
    BINDINGS = [
        *FILTER_KEYS,
        key("s", "sort", "sort", "Sort by a column. Choosing it again reverses the order."),
        *BET_KEYS,
        key("n", "new", "new bet", "Record a bet on a match or market outside our data."),
    ]

    def __init__(self, ledger: TabHost) -> None:
        super().__init__(ledger)
        self.list = PageList(list(BET_COLUMNS.values()))
        self.details = RowList(cursor=False)
        self.list_pane, self.bet_pane = Pane(self.list), Pane(self.details, id="bet")
        self.order: BetOrder = "placed"
        self.descending = True
        self._where = ledger.where
        self._offset = 0
        self._count: int | None = None
        self._tally: Tally | None = None
        self._bets: dict[object, Bet] = {}

    def compose(self) -> ComposeResult:
        yield self.list_pane
        yield self.bet_pane

    def chosen_bet(self) -> Bet:
        if self.list.key not in self._bets:
            raise UserError("There is no bet here.")
        return get_bet(self.workspace, self._bets[self.list.key].bet_id)

    def reload(self) -> None:
        changed, self._where = self._where != self.ledger.where, self.ledger.where
        self._count = self._tally = None
        self.jobs.cancel("sums")
        self._load(0 if changed else self._offset, 0 if changed else None)

    def on_key(self) -> None:
        """A key typed before the first page has arrived acts on that page, not on nothing."""
        if not self._bets and self.jobs.is_running("page"):
            self.jobs.cancel("page")
            self._show_page(self._page(0)(), 0, None)

    def _page(self, offset: int) -> Callable[[], list[Bet]]:
        bets = partial(list_bets, self.workspace, self._where, limit=PAGE, offset=offset)
        return partial(bets, order=self.order, descending=self.descending)

    def _load(self, offset: int, row: int | None) -> None:
        """`row` is the cursor's place on the new page; None leaves it with its bet."""
        read = self._page(offset)
        self.jobs.start("page", lambda _: read(), lambda bets: self._show_page(bets, offset, row))

    def _show_page(self, bets: list[Bet], offset: int, row: int | None) -> None:
        if offset and not bets:  # The last page has emptied.
            self._load(offset - PAGE, -1)
            return
        formats = self.formats
        self._offset, self._bets = offset, {bet.bet_id: bet for bet in bets}
        arrow = "▾" if self.descending else "▴"
        columns = [
            column._replace(
                title=column.title + arrow, drop=min(column.drop, order == "placed") * 5
            )
            if order == self.order
            else column
            for order, column in BET_COLUMNS.items()
        ]
        self.list.show(
            [bet_row(formats, bet) for bet in bets],
            columns=columns,
            empty=_why_empty(self._where),
            key=bets[row].bet_id if bets and row is not None else None,
        )
        if wanted := self.ledger.wanted:
            if not self.list.go_to(wanted.bet_id) and not self._where.text:  # On another page.
                self.ledger.set_filter(self._where._replace(text=wanted.legs[0].match.home))
                return
            self.ledger.wanted = None
        self._show_bet()
        if self._count is None and bets:
            workspace, where = self.workspace, self._where
            counted_here = offset + len(bets) if len(bets) < PAGE else None  # Saves a scan.
            self.jobs.start(
                "sums",
                lambda _: (counted_here or count_bets(workspace, where), tally(workspace, where)),
                self._show_sums,
            )

    def _show_sums(self, sums: tuple[int, Tally]) -> None:
        self._count, self._tally = sums
        self._show_title()

    def _show_title(self) -> None:
        parts = []
        if self._count:
            place = self._offset + (self.list.index or 0) + 1
            parts.append(f"{place:,} of {counted(self._count, 'bet')}")
        figures = (
            tally_figures(self.formats, self._tally) if self._tally and self._tally.bets else []
        )
        subtitle = plain(joined([*parts, *figures], " · "))
        title = describe_filter(self._where)
        if self._tally and self._tally.commission:
            charged = self.formats.money(self._tally.commission)
            title += f" · {charged} commission comes off the total, not the rows"
        self.list_pane.set_title(title, subtitle)

    def _show_bet(self) -> None:
        self._show_title()
        bet = self._bets.get(self.list.key)
        self.bet_pane.set_title(f"Bet {bet.bet_id} and its history" if bet else "Bet")
        with self.app.guard():
            history = bet_history(self.workspace, bet.bet_id) if bet else []
            self.details.show(bet_details(self.formats, bet, history) if bet else [])
            self.details.rewind()

    def on_row_list_highlighted(self) -> None:
        self._show_bet()

    def on_row_list_selected(self) -> None:
        with self.app.guard():
            self.offer_actions()

    def on_row_list_header_clicked(self, event: RowList.HeaderClicked) -> None:
        self._sort_by(dict(enumerate(BET_COLUMNS))[event.key])  # type: ignore[index]

    def on_page_list_left(self, event: PageList.Left) -> None:
        count = count_bets(self.workspace, self._where) if self._count is None else self._count
        last, forward = max(count - 1, 0) // PAGE * PAGE, event.direction > 0
        offset = last * forward if event.to_the_end else self._offset + event.direction * PAGE
        if offset != self._offset and 0 <= offset <= last:
            self._load(offset, -1 if forward == event.to_the_end else 0)

    def action_sort(self) -> None:
        names = {order: column.title for order, column in BET_COLUMNS.items()}
        rows = [Row(order, [name]) for order, name in (names | {"placed": "When placed"}).items()]
        self.app.ask(Picker("Sort by", rows, current=self.order), self._sort_by)

    def _sort_by(self, order: BetOrder) -> None:
        self.descending = not self.descending if order == self.order else order not in _ALPHABETICAL
        self.order = order
        self._load(0, 0)

    def action_new(self) -> None:
        self.app.ask(SlipScreen(self.workspace))


def _why_empty(where: BetFilter) -> str:
    if where == BetFilter():
        return "No bets yet. Press i to import your history, or n to type one in."
    if where == BetFilter(paper=True):
        return "No paper bets. Choose paper on the slip to try one, or press p for real bets."
    return "No bet fits. Esc clears the filter."
