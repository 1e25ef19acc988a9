"""Search for the least number of pulls at which a condition holds."""

from collections.abc import Callable


def find_first_count(compute_radius: Callable[[int], float], target: float) -> int:
    """Return the least n >= 1 at which a decreasing radius is at most `target`.

    `bisect` cannot serve, because its indices have 32 bits in the browser.
    """
    low, high = 0, 1
    while compute_radius(high) > target:
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        if compute_radius(middle) > target:
            low = middle
        else:
            high = middle
    return high
