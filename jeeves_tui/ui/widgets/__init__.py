"""The parts that several screens are made of. They know nothing of any one puzzle."""
