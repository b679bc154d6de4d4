"""Skills as JSON. The serializers describe and validate; answers are built by hand, which is several times faster."""

from typing import Any

from rest_framework import serializers

from skills.access.changes import Change
from skills.models.content import Source, Writer
from skills.models.skill import Skill


class PermissionsSerializer(serializers.Serializer):
    tools = serializers.ListField(child=serializers.CharField(max_length=200), max_length=200, required=False)
    secrets = serializers.ListField(child=serializers.CharField(max_length=200), max_length=200, required=False)


class FileSerializer(serializers.Serializer):
    path = serializers.CharField()
    size = serializers.IntegerField()
    sha256 = serializers.CharField()
    executable = serializers.BooleanField()


class FindingSerializer(serializers.Serializer):
    rule = serializers.CharField()
    level = serializers.CharField()
    path = serializers.CharField(allow_blank=True)
    line = serializers.IntegerField()
    message = serializers.CharField()
    fix = serializers.CharField()


class SkillSummarySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    slug = serializers.CharField()
    name = serializers.CharField()
    description = serializers.CharField(allow_blank=True, help_text="The trigger notes.")
    function_type = serializers.CharField(allow_blank=True)
    source = serializers.ChoiceField(Source.values)  # type: ignore[assignment]
    version = serializers.IntegerField()
    paused = serializers.BooleanField()
    archived = serializers.BooleanField()
    owner_id = serializers.IntegerField(allow_null=True)
    updated_at = serializers.DateTimeField()
    last_recalled_at = serializers.DateTimeField(allow_null=True)


class ContentSerializer(serializers.Serializer):
    body_markdown = serializers.CharField(allow_blank=True)
    permissions = PermissionsSerializer()
    extra = serializers.DictField(help_text="Other keys of the header, kept for the clients that know them.")
    files = FileSerializer(many=True)


class SkillSerializer(SkillSummarySerializer, ContentSerializer):
    may_be_held = True

    findings = FindingSerializer(many=True)


class VersionSummarySerializer(serializers.Serializer):
    version = serializers.IntegerField()
    name = serializers.CharField()
    author = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()
    reason = serializers.CharField(allow_blank=True)
    written_by = serializers.ChoiceField(Writer.values)
    conversation_id = serializers.IntegerField(allow_null=True)
    restores = serializers.IntegerField(allow_null=True, help_text="The version that a rollback went back to.")
    withdrawn = serializers.BooleanField()


class VersionSerializer(VersionSummarySerializer, ContentSerializer):
    description = serializers.CharField(allow_blank=True)


class ChangedLineSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(["same", "added", "removed", "skipped"])
    old_line = serializers.IntegerField(allow_null=True)
    new_line = serializers.IntegerField(allow_null=True)
    text = serializers.CharField(allow_blank=True)


class ChangeSerializer(serializers.Serializer):
    part = serializers.CharField(help_text="A file's path, or the name of a part of the skill.")
    is_file = serializers.BooleanField()
    note = serializers.CharField(allow_blank=True)
    lines = ChangedLineSerializer(many=True)


def show_summary(skill: Skill) -> dict[str, Any]:
    return {
        "id": skill.pk,
        "slug": skill.slug,
        "name": skill.name,
        "description": skill.description,
        "function_type": skill.function_type,
        "source": skill.source,
        "version": skill.version,
        "paused": skill.paused,
        "archived": skill.archived_at is not None,
        "owner_id": skill.owner_id,
        "updated_at": skill.updated_at,
        "last_recalled_at": skill.last_recalled_at,
    }


def show_content(content: Any) -> dict[str, Any]:
    """Of a skill, a version or a proposal."""
    return {
        "description": content.description,
        "body_markdown": content.body_markdown,
        "permissions": content.permissions,
        "extra": content.extra,
        "files": [{"path": path, **entry} for path, entry in sorted(content.files.items())],
    }


def show_finding(finding: Any) -> dict[str, Any]:
    return {name: getattr(finding, name) for name in ("rule", "level", "path", "line", "message", "fix")}


def show_skill(skill: Skill) -> dict[str, Any]:
    return show_summary(skill) | show_content(skill) | {"findings": list(map(show_finding, skill.read_findings()))}


def show_version(version: Any) -> dict[str, Any]:
    return {
        "version": version.version,
        "name": version.name,
        "author": version.history_user.get_username() if version.history_user else None,
        "created_at": version.history_date,
        "reason": version.history_change_reason,
        "written_by": version.written_by,
        "conversation_id": version.conversation_id,
        "restores": version.restores,
        "withdrawn": version.withdrawn_at is not None,
    }


def show_change(change: Change) -> dict[str, Any]:
    lines = [
        {
            "kind": row.kind,
            "old_line": row.old_number,
            "new_line": row.new_number,
            "text": "".join(piece.text for piece in row.pieces),
        }
        for row in change.rows
    ]
    return {"part": change.label, "is_file": change.is_file, "note": change.note, "lines": lines}
