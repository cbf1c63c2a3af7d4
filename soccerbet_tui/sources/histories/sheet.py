"""A bettor's own spreadsheet, or a bookmaker's or tracker's download, read as bets."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.ledger.entries import EntryKind, Movement, account_key
from soccerbet_tui.core.ledger.rules import account_name, check_amount, checked, checked_moment
from soccerbet_tui.core.money import parse_money
from soccerbet_tui.core.prices.books import BETFAIR, book_title
from soccerbet_tui.core.progress import Progress
from soccerbet_tui.core.questions import ImportAnswer, Question
from soccerbet_tui.core.settings.settings import Settings
from soccerbet_tui.core.text import counted, listed, quoted
from soccerbet_tui.sources.histories import ambiguities
from soccerbet_tui.sources.histories.columns import map_columns
from soccerbet_tui.sources.histories.history import History
from soccerbet_tui.sources.histories.layouts import OWN_SHEET, BetLayout, layout_of
from soccerbet_tui.sources.histories.money import disagreement, is_short_paid, read_rate
from soccerbet_tui.sources.histories.row_bets import BetReader, FindMatch, IncompleteError
from soccerbet_tui.sources.histories.rows import (
    MONEY_FIELDS,
    SheetRow,
    is_summary,
    read_rows,
    row_name,
    with_legs_folded,
)
from soccerbet_tui.sources.histories.statement import one_row_a_bet
from soccerbet_tui.sources.tables.dates import DateAndTime, DateOrder, order_of, read_dates
from soccerbet_tui.sources.tables.mapping import unread_note
from soccerbet_tui.sources.tables.options import ImportOptions
from soccerbet_tui.sources.tables.table import Table

UNNAMED_ACCOUNT = "Imported"

_SIGNS = {"deposit": 1, "bonus": 1, "withdrawal": -1, "fee": -1}
_TAKEN_BACK = {"deposit": "withdrawal", "bonus": "fee"}
_DATES = ("date", "settled", "kickoff")
_DATES_TRIED = 200
_ROWS_LISTED = 8


@dataclass
class SheetReader:
    """Reads the sheets of one file into one history."""

    options: ImportOptions
    settings: Settings
    find_match: FindMatch
    today: date
    history: History = field(default_factory=History)
    _seen: Counter[str] = field(default_factory=Counter)
    _layout: BetLayout = OWN_SHEET
    _titles: Mapping[str, str] = field(default_factory=dict)  # By field.

    def read(self, table: Table, progress: Progress) -> None:
        rows, notes = self._rows(table)
        quarters = any(re.search(r"[+-]\d[.,][27]5", x["selection"] + x["line"]) for x in rows)
        bets = BetReader(self.find_match, self.today, self.options.handicaps, quarters)
        bets.has_results = any(row["result"] for row in rows)
        order = self.options.dates or self._order_shown(rows, bets)
        moments = zip(*(read_dates([x[name] for x in rows], order) for name in _DATES), strict=True)
        dates = {row.number: each for row, each in zip(rows, moments, strict=True)}
        for row in rows:
            placed, settled, kickoff = dates[row.number]
            row["day"] = str(day.date) if (day := kickoff or settled or placed) else ""
        passed, incomplete = [], []
        by_id = bool(self.options.columns.get("id"))
        for index, row in enumerate(with_legs_folded(rows, by_id=by_id)):
            if not index % 1000:
                progress(index, len(rows), "Reading bets")
            placed, settled, _ = dates[row.number]
            with self.history.reading(row.name):
                try:
                    if _holds_nothing(row, placed):
                        passed.append(row)
                    else:
                        self._add(row, placed, settled, bets)
                except IncompleteError as error:
                    incomplete.append((row, str(error)))
        self._leave_out(incomplete)
        self._note_rows("Passed over, as holding no bet", passed)
        remarks = [f"{text}: {counted(n, 'row')}." for text, n in bets.remarks.items() if n]
        self.history.notes += [*remarks[:_ROWS_LISTED], *notes]
        self.history.headers.append(table.titles)
        self.history.is_download |= self._layout.is_download

    def _rows(self, table: Table) -> tuple[list[SheetRow], list[str]]:
        """With what to say of how they were read. It raises the questions about whole columns."""
        options, layout = self.options, layout_of(table.titles)
        columns, places = map_columns(table, options.columns)
        titles = {name: table.distinct_titles[place] for name, place in places.items()}
        self._layout, self._titles = layout, titles
        for index in sorted(table.overflowing):
            with self.history.reading(row_name(table, index)):
                raise UserError("It has more cells than there are headings.")
        self.history.refuse_faults()
        rows = read_rows(columns, places, layout, options.words)
        ambiguities.settle_odds_format(rows, options.odds or layout.odds)
        notes = ambiguities.drop_units(rows)
        ambiguities.settle_stake_marks(rows)
        ambiguities.check_unread(columns, rows, options.columns)
        ambiguities.check_result_words(rows, titles)
        if "returned" in titles and "returned" not in options.columns:
            ambiguities.check_returns(rows, titles["returned"])
        if "id" in titles and "id" not in options.columns:
            ambiguities.check_tickets(rows, titles["id"])
        rows = self._in_one_currency(rows)
        if layout.is_statement:
            rows = one_row_a_bet(rows, self.history)
        _check_signs(rows)
        self.history.taken_for = layout.name
        return rows, [*notes, *unread_note(list(columns.unread().values()))]

    def _in_one_currency(self, rows: list[SheetRow]) -> list[SheetRow]:
        usual, wanted = self.settings.currency, self.options.currency.upper()
        titles = [title for name, title in self._titles.items() if name in MONEY_FIELDS]
        found = ambiguities.currencies_of(rows, titles, wanted or usual)
        others = {x.number: x for code in found if wanted not in ("", code) for x in found[code]}
        self._note_rows(f"Left out, as not in {wanted}", list(others.values()))
        codes = [code for code in found if wanted in ("", code)]
        self.history.currencies = codes = list(dict.fromkeys([*self.history.currencies, *codes]))
        if len(codes) > 1:
            raise ambiguities.currency_question(codes, usual)
        return [row for row in rows if row.number not in others]

    def _order_shown(self, rows: list[SheetRow], bets: BetReader) -> DateOrder | None:
        """Where the dates alone could be read either way, the rest of the file may tell."""
        try:
            return order_of([row[name] for row in rows for name in _DATES])
        except UserError:
            orders: tuple[DateOrder, ...] = ("day-first", "month-first")
            fitting = [x for x in orders if _finds_matches(rows[:_DATES_TRIED], x, bets)]
            if self._layout.dates:
                return self._layout.dates
            if len(fitting) == 1:
                order, reason = fitting[0], "which fits the stored matches"
            elif any(re.fullmatch(r"\d+,\d\d?", row["odds"]) for row in rows):
                order, reason = orders[0], "as is usual with decimal commas"
            else:
                raise
            self.history.notes.append(f"Dates were read {order}, {reason}; --dates overrules that.")
            return order

    def _leave_out(self, incomplete: Sequence[tuple[SheetRow, str]]) -> None:
        if incomplete and not self.options.incomplete:
            self.history.refuse_faults()
            causes = [f"{row.name}: {cause}" for row, cause in incomplete[:_ROWS_LISTED]]
            count = counted(len(incomplete), "row")
            raise Question(
                "\n".join([*causes, f"Nothing was imported. Complete the {count}, or go without."]),
                [ImportAnswer("leave out such rows, and their money", "incomplete", "skip")],
            )
        self._note_rows("Left out, for want of odds or a stake", [row for row, _ in incomplete])

    def _note_rows(self, what: str, rows: Sequence[SheetRow]) -> None:
        if rows:
            numbers = listed([str(row.number) for row in rows], _ROWS_LISTED)
            self.history.notes.append(f"{what}: row{'s' * (len(rows) > 1)} {numbers}.")

    def _add(
        self, row: SheetRow, placed: DateAndTime | None, end: DateAndTime | None, bets: BetReader
    ) -> None:
        if placed is None:
            cause = f"{quoted(row['date'])} is not a" if row["date"] else "It has no"
            raise UserError(f"{cause} date.")
        if row.movement:
            self._add_movement(row, placed)
        else:
            self._add_bet(row, placed, end, bets)

    def _add_movement(self, row: SheetRow, moment: DateAndTime) -> None:
        kind = row.movement
        if not (text := _amount_moved(row)):
            raise UserError(f"The {kind} has no amount.")
        if (written := parse_money(text)) < 0 and kind in _TAKEN_BACK:
            self._note_rows(f"Read as a {_TAKEN_BACK[kind]}, being a negative {kind}", [row])
            kind = _TAKEN_BACK[kind]
        amount = _SIGNS[kind] * abs(written)
        check_amount(abs(amount))
        account = account_name(self._account(row))
        key = self._key(moment.date, kind, amount, account_key(account))
        at = checked_moment(self._moment(moment))
        self.history.movements.append(
            Movement(EntryKind(kind), account, amount, at, row["note"], key)
        )

    def _add_bet(
        self, row: SheetRow, placed: DateAndTime, settled: DateAndTime | None, bets: BetReader
    ) -> None:
        account, layout = self._account(row), self._layout
        bet, facts = bets.read(row, date.fromisoformat(row["day"]), account, self._moment(placed))
        given_id = row["betfair"] or (layout.is_download and row["id"])
        key = self._key(*([given_id] if given_id else [placed.date, *facts, account_key(account)]))
        if given_id:
            self.history.identified.add(key)
            self.history.is_download = True
        # A profit that is lower than the odds pay has had its commission taken off already.
        is_net = layout.is_statement or is_short_paid(bet)
        if row["commission"]:
            rate = read_rate(row["commission"], "%" in self._titles["commission"])
        elif is_net and not (row["betfair"] or layout.is_gross):
            rate = 0.0
        else:
            rate = self.settings.commission(account_key(account))
        settled_at = self._moment(settled) if bet.result and settled else None
        bet = bet.labelled(key=key, commission=rate, settled_at=settled_at)
        if difference := disagreement(bet):
            self.history.disagreements[key] = f"{row.name}, {bet.title}: {difference}."
        self.history.bets.append(checked(bet))

    def _account(self, row: SheetRow) -> str:
        usual = book_title(BETFAIR) if row["betfair"] else self._layout.account or UNNAMED_ACCOUNT
        return row["account"] or self.options.account or usual

    def _moment(self, moment: DateAndTime) -> datetime:
        given, zone = datetime.combine(moment.date, moment.time or time(12)), self.settings.zone
        return (given if given.tzinfo else given.replace(tzinfo=zone)).astimezone(UTC)

    def _key(self, *facts: object) -> str:
        """Identical rows are numbered, so that each survives, and each is known a second time."""
        text = "\n".join(map(str, facts)).casefold()
        digest = hashlib.blake2b(text.encode(), digest_size=10).hexdigest()
        self._seen[digest] += 1
        return f"{digest}-{self._seen[digest]}"


def _finds_matches(rows: Sequence[SheetRow], order: DateOrder, bets: BetReader) -> bool:
    moments = read_dates([row["date"] for row in rows], order)
    return any(at and bets.found(row, at.date) for row, at in zip(rows, moments, strict=True))


def _amount_moved(row: SheetRow) -> str:
    amounts = (row[name] for name in ("stake", "profit", "returned"))
    return next((text for text in amounts if re.search("[1-9]", text)), row["stake"])


def _check_signs(rows: Sequence[SheetRow]) -> None:
    signs = {(x.movement, _amount_moved(x).startswith(("-", "−"))) for x in rows if not x["odds"]}
    if {("deposit", True), ("withdrawal", False)} <= signs:
        raise UserError(
            "It has negative deposits and positive withdrawals, so it is unclear which way the "
            "money went. Write both without a sign. Nothing was imported."
        )


def _holds_nothing(row: SheetRow, moment: DateAndTime | None) -> bool:
    """A total, a month's heading, a remark or a row of formulas waiting for a bet."""
    if row.movement or row.legs:
        return False
    if not row["odds"] and not any(re.search("[1-9]", row[name]) for name in MONEY_FIELDS):
        return True
    if row["odds"] and (moment or row.clubs):
        return False
    is_figures = not row.title or not (row["odds"] or row["date"] or row.clubs)
    return is_summary(row) or (is_figures and not moment)
