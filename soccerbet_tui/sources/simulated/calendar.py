"""When simulated seasons begin. Apart from the rest, so that asking needs no NumPy."""

from datetime import date, timedelta


def opening_day(year: int) -> date:
    """The first Friday of August."""
    august = date(year, 8, 1)
    return august + timedelta(days=(4 - august.weekday()) % 7)


def opening_year(day: date) -> int:
    """The year in which this day's season began."""
    return day.year - (day < opening_day(day.year))
