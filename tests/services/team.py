"""What a workspace's admin does over HTTP."""

import re

import httpx2

from tests.live import wait_for

TOPICS = ["invoices", "parcels", "rosters", "backups", "tenders", "recipes", "permits", "tickets"]
VERSIONING = {"skill.created", "skill.updated", "skill.rolled_back"}


def conversation_about(topic):
    steps = f"1. Open the {topic} sheet.\n2. Sort the {topic} by date.\n3. Mark the late {topic} in red."
    return [
        {"role": "user", "content": f"Tidy the {topic}."},
        {"role": "assistant", "content": f"To tidy the {topic}:\n{steps}\nDone: all {topic} are in order."},
        {"role": "user", "content": "That worked, thanks."},
    ]


def signed_in(server, user):
    """A client for pages, with the user's session and a CSRF token."""
    login = f"from django.test import Client; c = Client(); c.force_login(User.objects.get(username={user!r}))"
    session = server.run("shell", "-v0", "-c", f"{login}; print(c.session.session_key)").strip()
    return httpx2.Client(
        base_url=server.url,
        headers={"Cookie": f"sessionid={session}; csrftoken={'c' * 32}", "X-CSRFToken": "c" * 32},
        limits=httpx2.Limits(max_connections=200),
        timeout=60,
    )


def start_reply(browser, slug, content):
    """Send a message from the page, and return the address of its reply."""
    page = browser.post(f"/w/{slug}/messages/send", data={"content": content}, follow_redirects=False)
    page = browser.get(page.headers["Location"]).text
    return re.search(r"/w/[\w-]+/messages/rounds/\d+", page)[0]


def follow(browser, reply, words):
    """The open stream of a reply, once the model has written these words."""
    page = wait_for(lambda: words in (page := browser.get(reply).text) and page)
    return browser.stream("GET", f"{reply}/follow", params={"revision": re.search(r'data-revision="(\d+)"', page)[1]})


class Team:
    def __init__(self, server, token, slug="team"):
        self.server, self.slug, self.api = server, slug, server.client(token)

    def call(self, method, path, **fields):
        response = self.api.request(method, path, json=fields or None)
        assert response.is_success, response.text
        return response.json()

    def every(self, path):
        while path:
            page = self.call("GET", path)
            yield from page["results"]
            path = page["next"]

    def write(self, name, body="1. Do it."):
        return self.call("POST", "skills", name=name, description=f'Use when: "{name}"', body_markdown=body)["id"]

    def talk(self, topic):
        return self.call("POST", "conversations", messages=conversation_about(topic))["id"]

    def deposit(self, topic, **options):
        return self.call("POST", f"conversations/{self.talk(topic)}/deposit", **options)["id"]

    def job(self, job_id):
        return self.call("GET", f"jobs/{job_id}")

    def finish(self, job_id):
        wait_for(lambda: self.job(job_id)["status"] in ("done", "failed"), 120)
        job = self.job(job_id)
        assert job["status"] == "done", job
        return job

    def check_deposited_once(self, job_ids):
        """Each made one skill, or one proposal if it came out too like another skill."""
        made = [self.finish(job_id)["skill_id"] for job_id in job_ids]
        stored = sorted((skill["id"], skill["version"]) for skill in self.every("skills?source=conversation"))
        assert stored == sorted((skill_id, 1) for skill_id in made if skill_id) != []
        assert len(list(self.every("proposals"))) == made.count(None)

    def check_ledger(self):
        for skill in self.every("skills"):
            versions = [entry["version"] for entry in self.every(f"skills/{skill['id']}/versions")]
            events = [event for event in self.every(f"audit?skill={skill['id']}") if event["action"] in VERSIONING]
            audited = sorted((event["detail"]["version"] for event in events), reverse=True)
            assert versions == audited == list(range(skill["version"], 0, -1))
