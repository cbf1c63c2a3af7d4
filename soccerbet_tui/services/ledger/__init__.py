"""Recording, settling and reviewing bets and money."""
