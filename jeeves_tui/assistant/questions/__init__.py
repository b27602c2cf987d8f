"""The questions a puzzler asks, answered from an Advice, and the pictures that go with the answers."""
