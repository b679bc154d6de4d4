import pytest

from tests.conftest import Person


@pytest.fixture
def operator(workspace):
    person = Person("operator", workspace, "admin")
    person.user.is_staff = person.user.is_superuser = True
    person.user.save()
    return person


@pytest.fixture
def mail(settings, mailoutbox):
    """Mail is configured, and lands in this list."""
    settings.EMAIL_HOST = "127.0.0.1"
    settings.CADAU_PUBLIC_URL = "http://testserver"
    return mailoutbox
