class Error(Exception):
    """Something could not be logged or checked. The message gives the cause and the cure."""


class ComplianceError(Error):
    """The live check, in abort mode, has found that the log fails."""
