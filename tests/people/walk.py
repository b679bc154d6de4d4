"""Asking every address in the URL configuration, and noting what each answer gave away or changed."""

import inspect
import io
import json
import re
import zipfile
from dataclasses import dataclass

from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import get_resolver

from cadau.error_pages import MACHINE_PATHS
from tests.people.world import snapshot

PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
WRITE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "(\w+)"')
# Parameters that name no object. A key or a feed's secret is a guess: whoever has the real one is no intruder.
WORDS = {
    **dict.fromkeys(["key", "secret", "uidb36", "url", "slug", "provider_id", "rest"], "guess"),
    "kind": "unused",
    "app_label": "skills",
}
# What one form does depends on the button.
BUTTONS = ["pause", "archive", "restore", "copy", "export", "approve", "reject", "retry", "discard", "undo"]
SKILL_FILE = "SKILL.md", b"---\nname: uploaded\ndescription: Uploaded.\n---\nA step."
TESTS_FILE = "tests.json", b'[{"query": "Uploaded", "should_trigger": true}]'


@dataclass
class Answer:
    method: str
    route: str
    status: int
    refused: bool
    text: str
    before: dict
    after: dict

    def __str__(self):
        return f"{self.method} {self.route} ({self.status})"

    @property
    def names_an_object(self):
        return "_id>" in self.route and not self.route.startswith("/accounts/")

    @property
    def changed(self):
        return {key for key, row in self.before.items() if self.after.get(key) != row}

    @property
    def added(self):
        return {key: row for key, row in self.after.items() if key not in self.before}


def routes(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).strip("^$")
        yield from routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [(route, pattern)]


def walk(browser, token, ids, fields, only="/"):
    """Each request is undone, so that all find the same database."""
    rows = snapshot()
    for route, pattern in routes(get_resolver().url_patterns):
        if not route.startswith(only):
            continue
        path, body = _fill(route, ids, fields)
        # Django admin and allauth take any other method for one of these two.
        methods = "GET POST" if path.startswith(("/admin/", "/accounts/")) else "PUT GET POST PATCH DELETE"
        for method in methods.split():
            for pressed in [{}, *_buttons(pattern)] if method == "POST" else [{}]:
                if method in methods:
                    response, answer = _ask(browser, token, method, route, path, body | pressed, rows)
                    methods = response.get("Allow", methods)
                    yield answer


def _buttons(pattern):
    if console := getattr(pattern.callback, "model_admin", None):
        actions = [*console.actions, "delete_selected"] if str(pattern.name).endswith("changelist") else []
        return [{"action": action} for action in actions]
    view = inspect.unwrap(pattern.callback)
    source = inspect.getsource(view) if inspect.isfunction(view) else ""
    return [{"do": button} for button in BUTTONS if f'"{button}"' in source]


def _fill(route, ids, fields):
    values = WORDS | ids | {"content_type_id": 1, "object_id": ids["skill_id"]}
    for model in admin.site._registry:
        if route.startswith(f"/admin/{model._meta.app_label}/{model._meta.model_name}/"):
            values["object_id"] = ids[f"{model._meta.model_name}_id"]
            fields = fields | {"_selected_action": values["object_id"], "index": 0, "post": "yes"}

    def value(match):
        name = match[1] or match[2]
        assert name in values, f"{route}: add an object for {name} to tests/people/world.py"
        return str(values[name])

    return PARAMETER.sub(value, route), fields


def _ask(browser, token, method, route, path, body, rows):
    written, cookies = set(), browser.cookies.output(header="", attrs=[], sep=";")

    def watch(execute, sql, *rest):
        written.update(WRITE.findall(sql))
        return execute(sql, *rest)

    headers = {"Authorization": f"Bearer {token}"} if token and path.startswith(MACHINE_PATHS) else {}
    with transaction.atomic():
        with connection.execute_wrapper(watch):
            if method == "GET":
                response = browser.get(path, {} if path.startswith("/admin/") else _query(body), headers=headers)
            else:
                response = _send(browser, method, path, body, headers)
            text = f"{response.headers} {response.cookies} {_text(response.getvalue())}"
        before = {key: row for key, row in rows.items() if key[0]._meta.db_table in written}
        after = snapshot(written)
        transaction.set_rollback(True)
    # Signing out is undone too.
    browser.cookies.clear()
    browser.cookies.load(cookies)
    refused = response.status_code in (401, 403, 404, 405) or "/login/" in response.get("Location", "")
    return response, Answer(method, route, response.status_code, refused, text, before, after)


def _send(browser, method, path, body, headers):
    """In each shape until one is taken, because a body that is refused as malformed tests no guard."""

    def send(fields, kind):
        upload = SimpleUploadedFile(*(TESTS_FILE if "/tests" in path else SKILL_FILE))
        form = {name: upload if name == "file" else value for name, value in fields.items()}
        content = encode_multipart(BOUNDARY, form) if kind == MULTIPART_CONTENT else json.dumps(fields)
        response = browser.generic(method, path, content, kind, headers=headers)
        if response.status_code == 400 and (taken := re.search(r"This request takes: ([\w, ]+)", response.text)):
            return send({name: fields[name] for name in taken[1].split(", ") if name in fields}, kind)
        return response

    form = body | {"file": None}, MULTIPART_CONTENT
    as_json = [(fields, "application/json") for fields in (body, {"name": body["name"]})]
    for fields, kind in [*as_json, form] if path.startswith(MACHINE_PATHS) else [form]:
        response = send(fields, kind)
        if response.status_code not in (400, 415):
            break
    return response


def _query(body):
    return {name: body[name] for name in ("path", "skill", "agent", "round")}


def _text(content):
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b" ".join(name.encode() + archive.read(name) for name in archive.namelist())
    return content.decode(errors="replace")
