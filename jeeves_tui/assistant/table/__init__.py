"""Photos of whatever is on the table, and putting right what was read from them."""
