"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

from soccerbet_tui.core.clock import parse_day
from soccerbet_tui.core.errors import UserError
from soccerbet_tui.models.catalogue import MODELS
from soccerbet_tui.services.forecasts.available import find_model

Command = Callable[..., None]


def with_options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda x, option: option(x), options[::-1], command)


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A value read by one of our own parsers: `type=Parsed("odds", parse_odds)`."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except UserError as error:
            self.fail(str(error), param, ctx)


class _ModelName(click.ParamType):  # type: ignore[type-arg]
    """The user's own models are known only once the data folder is open."""

    name = "model"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return find_model(ctx.obj.workspace, value).name if ctx and ctx.obj else value
        except UserError as error:
            self.fail(str(error), param, ctx)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(name) for name in MODELS if name.startswith(incomplete)]


DAY = Parsed("date", parse_day)
MODEL = _ModelName()

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    expose_value=False,
    callback=lambda ctx, _, name: ctx.meta.update(format=name),  # For `print_rows`.
    help="How to print the rows.",
)
league_option = click.option(
    "--league",
    "leagues",
    multiple=True,
    metavar="LEAGUE",
    help="A code such as E0, or a name. May repeat. Default: the leagues followed.",
)
model_option = click.option(
    "--model", type=MODEL, help="One from `model list`. Default: the one in the settings."
)
from_option = click.option("--from", "first", type=DAY, help="The first date, as 2025-08-01.")
to_option = click.option("--to", "last", type=DAY, help="The last date, included.")


# It gives `selections` and `more`, so that several may follow one `--selection`.
selections_option = with_options(
    click.option(
        "--selection",
        "selections",
        multiple=True,
        metavar="SELECTION...",
        help="Such as 'ht draw', or 'home & corners over 9.5' for a bet builder. May repeat.",
    ),
    click.argument("more", nargs=-1, metavar=""),
)
model_options_option = click.option(
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    help="One of the model's own settings. May repeat.",
)
