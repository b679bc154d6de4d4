from django.db import models

from cadau import keys


class Installation(models.Model):
    """The one row of what belongs to no workspace."""

    key_fingerprint = models.CharField(max_length=64, default=keys.fingerprint, editable=False)
    sealed_setup_key = models.TextField(blank=True, editable=False)
    model = models.CharField(max_length=200, blank=True)
    model_url = models.CharField(max_length=500, blank=True)
    sealed_model_key = models.TextField(blank=True, editable=False)
    model_extra_body = models.JSONField(default=dict, blank=True)
    embedding_model = models.CharField(max_length=200, blank=True)
    embedding_url = models.CharField(max_length=500, blank=True)
    sealed_embedding_key = models.TextField(blank=True, editable=False)

    def __str__(self) -> str:
        return "Cadau"

    @classmethod
    def load(cls) -> "Installation":
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def locked(cls) -> "Installation":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]
