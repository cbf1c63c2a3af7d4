"""The Lab: backtests, their plots, and the models ranked."""
