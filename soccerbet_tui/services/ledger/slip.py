"""What the slip needs to know as a bet is typed: whose account, what price, and is it value."""

from dataclasses import replace

from soccerbet_tui.core.competitions.matches import Match
from soccerbet_tui.core.ledger.bets import Leg
from soccerbet_tui.core.ledger.builders import LegSelection, read_pick
from soccerbet_tui.core.ledger.entries import account_key
from soccerbet_tui.core.ledger.rules import refuse_mistyped_line
from soccerbet_tui.core.markets.selections import Selection
from soccerbet_tui.core.prices.books import EXCHANGES, NAMED, REFERENCES, book_title
from soccerbet_tui.core.prices.odds import Odds
from soccerbet_tui.core.prices.quotes import PriceStatus
from soccerbet_tui.core.prices.value import Judgement
from soccerbet_tui.evaluation.fixture import Fixture
from soccerbet_tui.services.ledger.accounts import balance_of, balances
from soccerbet_tui.services.ledger.estimates import pick_chances
from soccerbet_tui.services.workspace import Workspace
from soccerbet_tui.sources.histories.text import read_selection
from soccerbet_tui.store.ledger.real_time import has_real_time_action


def account_names(workspace: Workspace) -> list[str]:
    """Those that are open, the best funded first, and then the other bookmakers."""
    opened = [row.account for row in sorted(balances(workspace), key=lambda row: -row.balance)]
    keys = set(map(account_key, opened))
    books = dict.fromkeys((*workspace.settings.books, *NAMED))
    return opened + [book_title(book) for book in books if book not in keys]


def likely_account(workspace: Workspace, book: str = "", *, is_tip: bool = False) -> str:
    """A tip stands at one bookmaker. Any other bet is likelier to be where the user has money."""
    usable = {account_key(row.account) for row in balances(workspace)}
    usable.update(workspace.settings.books)
    if book and book not in REFERENCES and (is_tip or book in usable or not usable):
        return balance_of(workspace, book_title(book)).account
    return account_names(workspace)[0] if usable else ""


def likely_bookmaker(workspace: Workspace, book: str) -> str:
    """The same for a builder or a multiple, which an exchange does not take."""
    names = (likely_account(workspace, book), *account_names(workspace))
    return next(name for name in names if account_key(name) not in EXCHANGES)


def replays_real_ledger(workspace: Workspace) -> bool:
    """Whether this is a replay over a ledger that the user also keeps in real time."""
    is_replay = workspace.clock.as_of is not None and not workspace.demo
    return is_replay and has_real_time_action(workspace.records)


def offered_odds(fixture: Fixture, selection: LegSelection, account: str) -> Odds | None:
    """That bookmaker's latest price, if it has a believable one."""
    wanted = (account_key(account), selection, False)
    # Prices are screened along with the forecast, so a pending match has no bad ones yet.
    unusable = {PriceStatus.WITHDRAWN} | (set() if fixture.pending else {PriceStatus.BAD})
    offers = (offer for offer in fixture.prices.offers if offer.status not in unusable)
    return next((x.odds for x in offers if (x.book, x.selection, x.lay) == wanted), None)


def typed_selection(text: str, match: Match) -> LegSelection:
    """A selection, by its side or its club; a builder; or words for a bet settled by hand."""

    def read(part: str) -> Selection | str:
        refuse_mistyped_line(part)
        return read_selection(part, (match.home, match.away) if match.away else None) or part

    whole = read(text)  # A club's name or a split line can hold an & too.
    return read_pick(text, read) if isinstance(whole, str) else whole


def with_view(fixture: Fixture | None, leg: Leg) -> Leg:
    """The leg with the chances that the slip shows, so that those are what the bet keeps."""
    return leg._replace(estimate=pick_chances(fixture.forecast, leg.selection)) if fixture else leg


def judge_leg(
    workspace: Workspace,
    fixture: Fixture,
    leg: Leg,
    account: str,
    commission: float | None,
    lay: bool,
) -> tuple[Fixture, Judgement | None]:
    """The judgement at this moment and this commission, and the fixture as it was judged."""
    book, settings = account_key(account), workspace.settings
    if commission is not None:
        settings = replace(settings, commissions={**settings.commissions, book: commission})
    fixture = replace(fixture, settings=settings, now=workspace.clock.now())
    if not isinstance(leg.selection, Selection):
        return fixture, None
    return fixture, fixture.judge(leg.selection, book, leg.odds, lay)
