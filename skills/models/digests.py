from django.db import models

from skills.models.skill import Skill


class Digests(models.Model):
    """The hashes of a skill as clients get it. They are kept so that an index need not build every skill's files."""

    skill = models.OneToOneField(Skill, models.CASCADE, primary_key=True, related_name="digests")
    revision = models.BigIntegerField()
    exporter = models.CharField(max_length=16, help_text="Which export code made the files.")
    archive_sha256 = models.CharField(max_length=64)
    file_count = models.PositiveIntegerField()
    total_size = models.BigIntegerField()

    def __str__(self) -> str:
        return self.archive_sha256
