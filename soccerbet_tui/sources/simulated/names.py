"""Names for invented clubs."""

import random

_ENGLISH = (
    "Ash Bel Cor Den Elm Fair Gar Har Iver Kings Lang Mar Nether Oak Pen Quen Raven Sal Thorn "
    "Ulver Vern Wick Yar Alder Birch Cald Dray Fen Hazel Lark Mel Oster",
    "mont holm view well bury combe stead mere wick haven dale leigh worth bourne gate minster",
)
_STYLES = {
    "Scotland": (
        "Glen Inver Kil Strath Aber Dun Auch Bal Craig Kin Loch Ard Drum Pit Tor Cairn",
        "corrie lorne tavish brae garvie rannoch keld vaich",
    ),
    "Mexico": (
        "Monte Valle Villa Costa Sierra Rio Puerto Campo Piedra Loma Torre Isla Mesa Vega",
        "sol mar luna brava alta verde real clara",
    ),
}


def club_names(country: str, count: int) -> list[str]:
    """No two begin alike until the beginnings run out."""
    starts, ends = (part.split() for part in _STYLES.get(country, _ENGLISH))
    chance = random.Random(country)
    names = [[start + end for end in chance.sample(ends, len(ends))] for start in starts]
    chance.shuffle(names)
    return [name for batch in zip(*names, strict=True) for name in batch][:count]
