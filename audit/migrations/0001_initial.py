import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("workspace_id", models.BigIntegerField(null=True)),
                ("actor_id", models.BigIntegerField(null=True)),
                ("actor", models.CharField(max_length=150)),
                ("door", models.CharField(max_length=16)),
                ("action", models.CharField(max_length=40)),
                ("target_type", models.CharField(max_length=40)),
                ("target_id", models.BigIntegerField(null=True)),
                ("target", models.TextField()),
                (
                    "skill_id",
                    models.BigIntegerField(
                        help_text="The skill that the event concerns, whatever its target.", null=True
                    ),
                ),
                ("detail", models.JSONField(default=dict)),
                ("request_id", models.CharField(blank=True, max_length=64)),
            ],
            options={
                "verbose_name": "audit event",
                "verbose_name_plural": "audit events",
                "ordering": ["-id"],
                "indexes": [
                    models.Index(fields=["workspace_id", "created_at", "id"], name="audit_event_workspa_8e9abf_idx"),
                    models.Index(
                        fields=["workspace_id", "actor", "created_at", "id"], name="audit_event_workspa_c19bc9_idx"
                    ),
                    models.Index(
                        fields=["workspace_id", "skill_id", "created_at", "id"], name="audit_event_workspa_84af95_idx"
                    ),
                    models.Index(
                        fields=["workspace_id", "action", "created_at", "id"], name="audit_event_workspa_cf03c3_idx"
                    ),
                    models.Index(
                        fields=["workspace_id", "actor", "action", "created_at", "id"],
                        name="audit_event_workspa_1a3507_idx",
                    ),
                ],
            },
        ),
    ]
