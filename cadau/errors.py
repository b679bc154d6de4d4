"""Refusals. Any layer raises one with a message that names the cause; each door turns it into its own answer."""

from typing import TypeVar

from cadau.i18n import gettext as _

Row = TypeVar("Row")


class Refused(Exception):
    status = 400

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        self.headers: dict[str, str] = {}


class Invalid(Refused):
    status = 400


class Forbidden(Refused):
    status = 403


class NotFound(Refused):
    status = 404


class WrongMethod(Refused):
    status = 405

    def __init__(self, allowed: list[str]) -> None:
        super().__init__(_("This address cannot be opened that way. Go back, and use the page's own buttons."))
        self.headers["Allow"] = ", ".join(allowed)


class Conflict(Refused):
    status = 409


class Stale(Refused):
    status = 412


class TooLarge(Refused):
    status = 413


class Throttled(Refused):
    status = 429

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.headers["Retry-After"] = str(retry_after)


class Fault(Refused):
    """What the caller is told of an error in the code, whose own text may hold anything."""

    status = 500

    def __init__(self) -> None:
        super().__init__(_("Something went wrong on the server. Its log has the details."))


class ModelFailed(Refused):
    """The model server is down or slow, or gave no whole, readable reply."""

    status = 502


class Unavailable(Refused):
    status = 503


class Held(Refused):
    """The change was not published, and nothing is lost: it waits in Review."""

    status = 202

    def __init__(self, message: str, *, proposal_id: int, url: str) -> None:
        super().__init__(message)
        self.proposal_id, self.url = proposal_id, url


def or_not_found(row: Row | None, message: str) -> Row:
    if row is None:
        raise NotFound(message)
    return row
