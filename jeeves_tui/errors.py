"""The one family of errors that users see. Each message is one plain line that names the cause."""


class JeevesError(Exception):
    """Something that the user can put right."""


class PhotoError(JeevesError):
    """A photo cannot be read or used."""
