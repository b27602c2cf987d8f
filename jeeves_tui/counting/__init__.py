"""Counting the orders in which a puzzle can be assembled."""
