"""The main screen: fixtures, the match, value bets and the bankroll."""
