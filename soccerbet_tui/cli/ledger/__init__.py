"""The commands for bets and money."""
