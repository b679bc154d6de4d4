import re

from django.contrib.auth import get_user
from django.test import Client

from audit.models import Event
from tests.live import PASSWORD


def account(username, password=PASSWORD, **more):
    return {"username": username, "password1": password, "password2": password, **more}


def sign_in(username, password=PASSWORD, **headers):
    client = Client(**headers)
    return client, client.post("/accounts/login/", {"login": username, "password": password})


def give_password(person, **fields):
    vars(person.user).update(fields)
    person.user.set_password(PASSWORD)
    person.user.save()


def who(client):
    return get_user(client).get_username()


def link_in(text, prefix):
    return re.search(rf"{prefix}[\w:/-]+", text)[0]


def last_event():
    event = Event.objects.first()
    return event.action, event.actor, event.target


def membership(person):
    return person.user.memberships.get(workspace=person.workspace)
