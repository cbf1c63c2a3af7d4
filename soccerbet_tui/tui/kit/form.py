"""A club's recent results, in colour."""

from soccerbet_tui.tui.kit.spans import Span

_TONES = {"W": "gain", "D": "muted", "L": "loss"}


def form_letters(form: str) -> list[Span]:
    return [Span(letter, _TONES[letter]) for letter in form]
