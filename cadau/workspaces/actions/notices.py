from cadau.workspaces.access import Actor
from cadau.workspaces.people import notices_for


def mark_read(*, actor: Actor, up_to: int) -> None:
    """`up_to` is the newest notice that the reader was shown, so one that came in meanwhile stays new."""
    notices_for(actor).filter(pk__lte=up_to, is_read=False).update(is_read=True)
