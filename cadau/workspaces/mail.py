"""Mail, where an operator has configured it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from cadau.errors import Unavailable


def can_mail() -> bool:
    return bool(settings.EMAIL_HOST)


@contextmanager
def mailing() -> Iterator[None]:
    """Turn the mail server's failure into a refusal."""
    if not can_mail():
        raise Unavailable(_("This Cadau is not set up to send mail."))
    try:
        yield
    except OSError as error:
        raise Unavailable(_("The mail server did not take the message: %(cause)s") % {"cause": error}) from error


def mail(address: str, subject: str, *paragraphs: str) -> None:
    one_line = " ".join(subject.split())
    with mailing():
        send_mail(settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + one_line, "\n\n".join(paragraphs) + "\n", None, [address])
