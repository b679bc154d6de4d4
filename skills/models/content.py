"""What a skill says, and where that came from: the columns that skills, their versions and proposals share."""

from typing import Any, TypedDict, TypeVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from skills.pack.document import Document


class FileEntry(TypedDict):
    sha256: str
    size: int
    executable: bool


Manifest = dict[str, FileEntry]


class Source(models.TextChoices):
    CONVERSATION = "conversation", _("Deposited")
    MANUAL = "manual", _("Written")
    BUILTIN = "builtin", _("Built in")
    FOLDER = "folder", _("Folder")


class Writer(models.TextChoices):
    PERSON = "person", _("A person")
    MODEL = "model", _("The model")
    RULES = "rules", _("Cadau's rules")


class Blob(models.Model):
    """A file's bytes. They never change, so every version's manifest can point at them."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.sha256


class Content(models.Model):
    name = models.CharField(_("name"), max_length=255)
    description = models.TextField(_("trigger notes"), blank=True)
    written_by = models.CharField(max_length=8, choices=Writer, default=Writer.PERSON)
    conversation_id = models.BigIntegerField(null=True, blank=True)
    restores = models.PositiveIntegerField(null=True, blank=True, help_text="The version that a rollback went back to.")
    permissions = models.JSONField(_("permissions"), default=dict, blank=True)
    extra = models.JSONField(_("other header keys"), default=dict, blank=True)
    files = models.JSONField(_("files"), default=dict, blank=True)
    evidence = models.JSONField(default=dict, blank=True, help_text="What supports the lines that a deposit wrote.")
    body_markdown = models.TextField(_("handbook"), blank=True)

    class Meta:
        abstract = True


Row = TypeVar("Row", bound=Content)


def with_document(content: Row, document: Document) -> Row:
    """Set the columns that `document_of` reads. Nothing is saved."""
    content.name, content.description, content.body_markdown = document.name, document.description, document.body
    content.permissions, content.extra = document.permissions, document.extra
    return content


def document_of(content: Any) -> Document:
    """The document of a skill, a version or a proposal."""
    return Document(content.name, content.description, content.body_markdown, content.permissions, content.extra)
