"""The exact methods. Each sums over orders, weighting an order by z to the power of the islands that it starts.

For a count from seeds z is 0, and only pieces that touch no seed can start an island.
"""
