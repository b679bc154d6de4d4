import pytest


@pytest.fixture
def mail(settings, mailoutbox):
    """Mail is configured, and lands in this list."""
    settings.EMAIL_HOST = "127.0.0.1"
    settings.CADAU_PUBLIC_URL = "http://testserver"
    return mailoutbox
