"""The constants of `ratings`. docs/default-model.md says how they were fitted.

Where there are three, they are for an outlook's lean, total and draw.
"""

import numpy as np


class RatingsTuning:
    # Variance gained each day, and the multiple added over a club's first matches of a season.
    drift = np.array([2.5e-4, 6e-6, 1e-6])
    early_drift = np.array([1.0, 1.0, 1.0])
    early_matches = 5.0
    division_drift = np.array([1e-5, 3e-6, 1e-6])

    # Between seasons: the share of a rating that is kept, and the variance gained.
    summer_carry = np.array([0.9, 0.8, 0.8])
    summer_variance = np.array([0.03, 4e-4, 4e-5])
    division_summer = np.array([3e-4, 3e-4, 1e-4])

    # In a new division. A lean also shifts by a multiple of that division's spread.
    move_carry = np.array([0.5, 0.5, 0.5])
    move_variance = np.array([0.06, 1e-3, 1e-4])
    promoted = np.array([-0.3, 0.0, 0.0])
    relegated = np.array([0.3, 0.0, 0.0])
    spreads = np.array([-0.8, 0.7])  # Promoted, relegated.
    from_below = np.array([0.0, -0.8])  # With no record: a lean, and a multiple of the spread.
    stranger_doubt = 1.5

    # A reading from prices: its variance, which grows with the square of its surprise.
    noise = np.array([0.02, 8e-4, 5e-4])
    surprise_noise = np.array([0.1, 0.1, 0.1])
    implied_total_noise = 3e-3  # Of a total that is read off the 1X2 prices.
    late_move = np.array([0.0, 0.0, 0.0])  # The share of the early-to-close move that is added.
    # What the match itself adds, for each unit of surprise in goals, shots on target and shots.
    lead_gain = np.array([0.05, 0.05, 0.02])
    total_gain = np.array([0.03, 0.03, 0.01])

    # Without prices: the shares of those three in a reading, and its variance from goals alone.
    lead_shares = np.array([0.4, 0.3, 0.3])
    total_shares = np.array([0.4, 0.3, 0.3])
    play_noise = np.array([5.0, 0.4])
    shots_relief = np.array([0.5, 0.5])  # The multiple of that variance where shots are known.

    # What the filter leaves over: a club's fading form, and its own home advantage.
    form_days = np.array([10.0, 10.0, 10.0])
    form_surprise = np.array([0.0, 0.0, 0.0])
    form_lead = np.array([0.0, 0.0, 0.0])
    form_total = np.array([0.0, 0.0, 0.0])
    form_move = np.array([0.0, 0.0, 0.0])
    venue_gain = np.array([0.02, 0.02, 0.02])

    # Mismatches: the lean's cube, and the total's and draw's share of its square.
    curve = np.array([0.0, 0.03, 0.0])
    tilt = np.array([0.0, 0.0, 0.0])
    rest = 0.0
    lean_total = 0.0
    lead_scale = np.array([1.0, 0.8, 0.7, 0.9])
    cap = 6.0
    bound = np.array([3.0, 3.0, 3.0])
    venue_keep = 0.99
    pair_same = np.array([0.0, 0.0, 0.0])
    pair_back = np.array([0.0, 0.0, 0.0])
