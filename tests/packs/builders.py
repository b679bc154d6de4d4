import io
import stat
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from skills.pack.uploads import read_file

BODY = "# Kiln log\n\n1. Read the cone number.\n"


def skill_md(name="kiln-log", description="Use to log a firing.", body=BODY, more=""):
    return f"---\nname: {name}\ndescription: {description}\n{more}---\n{body}"


def zip_of(files, modes=None, method=zipfile.ZIP_DEFLATED):
    target = io.BytesIO()
    with zipfile.ZipFile(target, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (modes or {}).get(path, stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, method)
    return target.getvalue()


def unzip(response):
    archive = zipfile.ZipFile(io.BytesIO(response if isinstance(response, bytes) else response.getvalue()))
    return {name: archive.read(name) for name in archive.namelist()}


def packs_in(data, name="pack.zip"):
    return [found.load() for found in read_file(name, io.BytesIO(data)).skills]


def attachment(content, name="pack.zip"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def send(person, content, name="pack.zip"):
    return person.api.post("/api/v1/skills/import", {"file": attachment(content, name)}, format="multipart")


def write_tree(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content, encoding="utf-8")
    return root
