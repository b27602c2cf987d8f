"""The phone as the camera: a page that the laptop serves on its own network, while the user asks for it."""
