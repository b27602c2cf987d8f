"""Poses for the pieces of a free cut, under the rule that they do not overlap."""
