"""Bets, money movements and what they add up to."""
