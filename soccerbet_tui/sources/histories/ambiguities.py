"""What only a whole column can show: its odds format, its currency, and results left unread."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from soccerbet_tui.core.errors import UserError
from soccerbet_tui.core.money import CURRENCY_MARK, currency_of
from soccerbet_tui.core.prices.odds import format_odds, parse_odds
from soccerbet_tui.core.questions import ImportAnswer, Question
from soccerbet_tui.core.text import listed, quoted
from soccerbet_tui.sources.histories.columns import is_result_word, is_side_word, mostly
from soccerbet_tui.sources.histories.layouts import ENGLISH, plain_heading
from soccerbet_tui.sources.histories.rows import MONEY_FIELDS, SheetRow, is_same_ticket
from soccerbet_tui.sources.histories.text import SCORE
from soccerbet_tui.sources.histories.words import KINDS, RESULTS, word_key
from soccerbet_tui.sources.tables.cells import parse_number
from soccerbet_tui.sources.tables.columns import Columns

_UNSIGNED = re.compile(r"[1-9]\d{2,}(?:[.,]00?)?", re.ASCII)
_AS_DATE = re.compile(
    r"[3-5]\d{4}|\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d\d?[-. ]+[^\W\d]{3,9}\.?|[^\W\d]{3}[- ]\d\d"
)
_ANSWERS = ("won", "lost", "push", "void", "open", "half-won", "half-lost", "cashed-out")
_UNITS = re.compile(r"(?<=\d) ?u(nits?)?$", re.IGNORECASE)
_YES_OR_NO = {"y", "yes", "true", "n", "no", "false", "1", "0"}
_FEWEST_RETURNS = 4
_SAMPLE = 300


def settle_odds_format(rows: Sequence[SheetRow], given: str) -> None:
    """A spreadsheet drops the plus from American odds, and turns 6/4 into a date."""
    short = (row for row in rows if not (row.is_multiple and row["odds"].isdecimal()))
    if dated := next((row for row in short if _AS_DATE.fullmatch(row["odds"])), None):
        raise UserError(
            f"{dated.name}: odds of {quoted(dated['odds'])} look like a fraction that a "
            "spreadsheet turned into a date. Format the column as text and type them again. "
            "Nothing was imported."
        )
    unsigned = [row for row in rows if _UNSIGNED.fullmatch(row["odds"]) and not row["betfair"]]
    if not unsigned or given == "decimal":
        return
    if given or any(re.match(r"[-−]\d{3}", row["odds"]) for row in rows):
        for row in unsigned:
            row["odds"] = f"+{row['odds']}"
        return
    has_decimals = any(re.fullmatch(r"\d\d?[.,/]\d+", row["odds"]) for row in rows)
    if row := next((x for x in unsigned if not (has_decimals and x.is_multiple)), SheetRow()):
        odds = row["odds"]
        american = f"American: {odds} is {format_odds(parse_odds(f'+{odds}'))}"
        raise Question(
            f"{row.name}: are odds of {odds} American or decimal?",
            [
                ImportAnswer(american, "odds", "american"),
                ImportAnswer("as written", "odds", "decimal"),
            ],
        )


def settle_stake_marks(rows: Sequence[SheetRow]) -> None:
    """`12.345` is an unrounded stake only where the column shows that mark to be its decimal."""
    stakes = {row["stake"] for row in rows}
    for mark in ".,":
        three = {x for x in stakes if re.fullmatch(rf"\D*\d+[{mark}]\d{{3}}\D*", x)}
        shown = re.compile(rf"[{mark}](\d\d?|\d{{4,}})\D*$|^\D*0[{mark}]")
        is_uneven = mark == "." and sum(not re.search(r"0\D*$", x) for x in three) > 1
        if three and (is_uneven or any(map(shown.search, stakes))):
            for row in rows:
                if row["stake"] in three:
                    row["stake"] = re.sub(r"(\D*)$", r"0\1", row["stake"], count=1)


def drop_units(rows: Sequence[SheetRow]) -> list[str]:
    """Stakes such as `2u` are amounts, if every stake is written so. It gives what to say."""
    stakes = {row["stake"] for row in rows if row["odds"]} - {""}
    if not (stakes and all(map(_UNITS.search, stakes))):
        return []
    for row in rows:
        row.update({name: _UNITS.sub("", row[name]) for name in MONEY_FIELDS if name in row})
    return ["Its stakes are in units, and each unit is stored as 1.00."]


def check_tickets(rows: Sequence[SheetRow], title: str) -> None:
    """Rows that repeat an id and a stake may be one bet's legs, with the stake paid once."""
    for one, other in pairwise(rows):
        if is_same_ticket(one, other) and other["stake"] == one["stake"] and not one.is_multiple:
            raise Question(
                f"{other.name} repeats the id and the stake of the row above. Is it the same bet?",
                [
                    ImportAnswer("such rows are the legs of one bet", "column", f"id={title}"),
                    ImportAnswer("each is a bet of its own", "column", "id="),
                ],
            )


def currencies_of(
    rows: Sequence[SheetRow], titles: Sequence[str], usual: str
) -> dict[str, list[SheetRow]]:
    """The rows that name each currency, in a cell or else in one of the money columns' `titles`."""
    headed = {currency_of(x[0], usual) for x in map(CURRENCY_MARK.search, titles) if x}
    fields = [name for name in (*MONEY_FIELDS, "currency") if rows and name in rows[0]]
    cells = {row[name] for row in rows for name in fields}
    codes = {x: currency_of(mark[0], usual) for x in cells if (mark := CURRENCY_MARK.search(x))}
    found = defaultdict(list)
    for row in rows:
        stated = {codes.get(row["currency"], row["currency"].upper())} - {""}
        for code in stated or {codes[row[x]] for x in fields if row[x] in codes} or headed:
            found[code].append(row)
    return found


def currency_question(codes: Sequence[str], usual: str) -> Question:
    return Question(
        f"It has amounts in {' and '.join(codes)}, which cannot be added up. "
        f"A ledger has one currency, and this one's is {usual}.",
        [ImportAnswer(f"read only the rows in {code}", "currency", code) for code in codes],
    )


def check_result_words(rows: Sequence[SheetRow], titles: Mapping[str, str]) -> None:
    """Outside English, P and V may be lost and won."""
    headings = (plain_heading(titles.get(name, "result")) for name in ("result", "stake"))
    is_english = all(name in ENGLISH.meanings for name in headings)
    unknown: dict[str, SheetRow] = {}
    for text, row in {row["result"]: row for row in reversed(rows) if row["odds"]}.items():
        key = word_key(text)
        is_doubtful = key in ("p", "v", "n") and not is_english
        if key and (key not in RESULTS or is_doubtful) and not SCORE.fullmatch(text):
            unknown[text] = row
    if not unknown:
        return
    text, *others = sorted(unknown, key=lambda each: unknown[each].number)
    rest = f" Nor is {listed(list(map(quoted, others)))}." if others else ""
    choices = [
        ImportAnswer(answer.replace("-", " "), "word", f"{text}={answer}") for answer in _ANSWERS
    ]
    raise Question(
        f"{unknown[text].name}: {quoted(text)} is not a result that we know.{rest} What is it?",
        [*choices, ImportAnswer("leave the column out", "column", "result=")],
    )


def check_unread(columns: Columns, rows: Sequence[SheetRow], chosen: Mapping[str, str]) -> None:
    """With no results read, an unread column that seems to hold them would leave bets open."""
    has_money = any(row["profit"] or row["returned"] for row in rows)
    has_words = any(row["result"] for row in rows)
    has_lays = any("lay" in row.kinds for row in rows)
    for place, title in columns.unread().items():
        cells = columns.peek(place)
        fields = [] if has_money else _money_fields(cells, rows)
        keys = set(map(word_key, cells[:_SAMPLE])) - {""}
        if keys and keys <= _YES_OR_NO:
            is_results = not has_money and len(keys) > 1
        else:
            is_results = mostly(is_result_word, cells)
        if has_words:  # Its words settle the bets, and only a cash-out needs an amount.
            fields *= any(RESULTS.get(word_key(row["result"])) == "cashed-out" for row in rows)
        elif is_results:
            fields = ["result"]
        about = "how bets ended"
        if "lay" in map(KINDS.get, keys) and mostly(is_side_word, cells) and not has_lays:
            fields, about = ["side"], "which bets are lays"
        for field in fields:
            if field not in chosen:
                raise Question(
                    f"The column {quoted(title)} is not read, but seems to say {about}.",
                    [
                        ImportAnswer(f"read it as `{field}`", "column", f"{field}={title}"),
                        ImportAnswer("leave it out", "column", f"{field}="),
                    ],
                )


def check_returns(rows: Sequence[SheetRow], title: str) -> None:
    """Returns with no result beside them, and never a loss, may be what each bet would pay."""
    bets = [row for row in rows if row["odds"] and row["returned"]]
    if len(bets) < _FEWEST_RETURNS or any("result" in row or row["profit"] for row in bets):
        return
    if all(_is_near(row["returned"], math.prod(_terms(row))) for row in bets):
        raise Question(
            f"By the column {quoted(title)}, every bet won. Is that what they paid?",
            [
                ImportAnswer("yes", "column", f"returned={title}"),
                ImportAnswer("it is what they would pay", "column", f"potential={title}"),
            ],
        )


def _money_fields(cells: Sequence[str], rows: Sequence[SheetRow]) -> list[str]:
    """`profit` or `returned`, if most of the column's numbers are what a win or a loss gives."""
    pairs = [
        (cell, *_terms(row))
        for cell, row in zip(cells[:_SAMPLE], rows, strict=False)
        if row["odds"] and not math.isnan(parse_number(cell))
    ]
    for field, kept in (("profit", 1), ("returned", 0)):
        wins = sum(_is_near(cell, stake * (odds - kept)) for cell, stake, odds in pairs)
        losses = sum(_is_near(cell, -stake * kept) for cell, stake, _ in pairs)
        if 2 * (wins + losses) > len(pairs) and (wins or kept):
            return [field]
    return []


def _terms(row: SheetRow) -> tuple[float, float]:
    with suppress(UserError):
        return parse_number(row["stake"]), float(parse_odds(row["odds"]))
    return math.nan, math.nan


def _is_near(cell: str, amount: float) -> bool:
    return abs(parse_number(cell) - amount) < 0.02
