"""The fitted constants of `ratings` and `blend`. tests/benchmarks/tune.py fits them again.

Where there are three, they are for an outlook's lean, total and draw.
"""

from numpy import array

# Variance gained each day, by a club and by a division's home advantage, goals and draws.
DRIFT = array([0.00022, 3.1e-06, 4.8e-07])
DIVISION_DRIFT = array([6.3e-06, 4.8e-06, 1.3e-06])

# Between seasons: the share of a rating that is kept, and the variance gained.
SUMMER_CARRY = array([1.0, 0.94, 0.72])
SUMMER_VARIANCE = array([0.019, 0.00022, 2.8e-05])
DIVISION_SUMMER = array([0.001, 7.3e-05, 7.9e-05])

# In a new division: the share of a rating that is kept, and the variance of the result.
MOVE_CARRY = array([0.62, 0.64, 0.48])
MOVE_VARIANCE = array([0.12, 0.00093, 9.1e-05])
STRANGER_DOUBT = 3.2  # The multiple of that variance for a club with no record.
# The lean added, and that added for each unit of spread in the new division's leans.
PROMOTED = array([0.05, -1.34])
RELEGATED = array([0.46, 0.38])
FROM_BELOW = array([0.41, -1.19])  # With no record.

# The variance of a reading from prices. It grows late in a season, and with its own surprise.
NOISE = array([0.048, 0.0021, 0.0044])
LATE_NOISE = array([2.0, 1.1, 1.8])
SURPRISE_NOISE = array([0.085, 0.12, 0.05])
IMPLIED_TOTAL_NOISE = 0.003  # More, where the total is read off the 1X2 prices.

# Rows for the lean and the total; columns for surprises in goals, shots on target and shots.
PLAY_GAIN = array([[0.058, 0.026, 0.038], [0.042, 0.011, 0.014]])  # Added to a priced reading.
PLAY_SHARES = array(
    [[0.48, 0.25, 0.29], [0.23, 0.054, 0.095]]
)  # The whole reading, without prices.
FORM_PLAY = array([[0.0084, 0.0027, 0.02], [0.0062, 0.0037, 0.0074]])
# The variance of a lean and a total that are read from the play, with and without shots.
SHOTS_NOISE = array([1.42, 0.024])
GOALS_NOISE = array([4.09, 0.41])
# The lean that goals, shots on target, shots and xG show for each unit of the true one.
LEAD_SCALE = array([1.0, 0.8, 0.7, 0.9])

# Form takes a share of each bounded surprise and of each early-to-close move, and fades.
FORM_SURPRISE = array([0.18, 0.16, 0.098])
FORM_BOUND = array([1.2, 0.16, 0.11])
FORM_MOVE = array([-0.058, 0.019, 0.025])
FORM_DAYS = array([71.0, 110.0, 35.0])
SIGNAL_DAYS = array([70.0, 30.0, 70.0, 14.0, 14.0, 14.0])  # For habit, then shooting.

# Columns for the run-in's lateness, title, survival and any line.
STAKES = array(
    [[-0.39, 0.34, 0.093, 0.48], [0.078, -0.033, -0.001, -0.026], [-0.012, 0.009, 0.002, -0.009]]
)

# For each unit of the squared lean: the lean's multiple, and what the total and the draw gain.
CURVE = array([-0.0087, 0.035, -0.011])
GREATEST_BEND = 16.0
STRETCH = 1.04
LEAN_BY_TOTAL = 0.17  # The more goals, the surer the better side is to win.

# The blend's weights: rows for the lean, the total and the draw; columns as in `move_signals`.
USUAL_WEIGHTS = array(
    [
        [1.0, 0.03, 0.01, 0.019, -0.0052, 0.034, -0.0046, 0.063],
        [1.0, 0.051, 0.0095, 0.018, -0.0027, 0.022, 0.0029, -0.011],
        [1.0, 0.032, 0.0, 0.051, 0.0019, -0.018, 0.00068, -0.008],
    ]
)

# Its pull is the gap to the ratings, times a share. The share is greater against few books, and
# less when the ratings are unsure, late in a season, or so far off that there must be news.
PULL = array([[2.52], [3.34], [0.63]])
PULL_BY_UNCERTAINTY = array([[110.0], [22.0], [310.0]])
PULL_BY_VARIANCE = array([[400.0], [7000.0], [4500.0]])
PULL_BY_LATENESS = array([[8.9], [0.073], [1.3]])
NEWS_GAP = array([[0.98], [0.25], [0.86]])
