"""The exact methods. Each sums over orders, weighting an order by z to the power of the islands that it starts."""
