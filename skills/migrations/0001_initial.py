import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workspaces", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Blob",
            fields=[
                ("sha256", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Skill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255, verbose_name="name")),
                ("description", models.TextField(blank=True, verbose_name="trigger notes")),
                (
                    "written_by",
                    models.CharField(
                        choices=[("person", "A person"), ("model", "The model"), ("rules", "Cadau's rules")],
                        default="person",
                        max_length=8,
                    ),
                ),
                ("conversation_id", models.BigIntegerField(blank=True, null=True)),
                (
                    "restores",
                    models.PositiveIntegerField(
                        blank=True, help_text="The version that a rollback went back to.", null=True
                    ),
                ),
                ("permissions", models.JSONField(blank=True, default=dict, verbose_name="permissions")),
                ("extra", models.JSONField(blank=True, default=dict, verbose_name="other header keys")),
                ("files", models.JSONField(blank=True, default=dict, verbose_name="files")),
                (
                    "evidence",
                    models.JSONField(
                        blank=True, default=dict, help_text="What supports the lines that a deposit wrote."
                    ),
                ),
                ("body_markdown", models.TextField(blank=True, verbose_name="handbook")),
                ("slug", models.SlugField(db_index=False, max_length=64)),
                ("name_key", models.TextField(default="", editable=False)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("conversation", "Deposited"),
                            ("manual", "Written"),
                            ("builtin", "Built in"),
                            ("folder", "Folder"),
                        ],
                        max_length=16,
                        verbose_name="source",
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1, verbose_name="version")),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="updated")),
                ("function_type", models.CharField(blank=True, max_length=64, verbose_name="function type")),
                ("paused", models.BooleanField(default=False, verbose_name="paused")),
                ("archived_at", models.DateTimeField(blank=True, null=True, verbose_name="archived")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("last_recalled_at", models.DateTimeField(blank=True, null=True, verbose_name="last recalled")),
                (
                    "revision",
                    models.BigIntegerField(default=0, help_text="The workspace's revision at the last write."),
                ),
                ("findings", models.JSONField(blank=True, default=list)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="skills",
                        to="workspaces.workspace",
                        verbose_name="workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "skill",
                "verbose_name_plural": "skills",
            },
        ),
        migrations.CreateModel(
            name="VectorCentre",
            fields=[
                ("model", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Digests",
            fields=[
                (
                    "skill",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="digests",
                        serialize=False,
                        to="skills.skill",
                    ),
                ),
                ("revision", models.BigIntegerField()),
                ("exporter", models.CharField(help_text="Which export code made the files.", max_length=16)),
                ("archive_sha256", models.CharField(max_length=64)),
                ("file_count", models.PositiveIntegerField()),
                ("total_size", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Folder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("faults", models.JSONField(blank=True, default=dict)),
                ("notes", models.JSONField(blank=True, default=dict)),
                ("path", models.CharField(help_text="No link is followed out of it.", max_length=600)),
                ("skills_path", models.CharField(help_text="The folder that holds ID/SKILL.md.", max_length=640)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="folders", to="workspaces.workspace"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FolderSkill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("faults", models.JSONField(blank=True, default=dict)),
                ("notes", models.JSONField(blank=True, default=dict)),
                ("name", models.CharField(max_length=255)),
                (
                    "signature",
                    models.CharField(
                        blank=True, help_text="Of the files' listing and the skill's version.", max_length=64
                    ),
                ),
                (
                    "folder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="skills.folder"
                    ),
                ),
                (
                    "skill",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="on_disk",
                        to="skills.skill",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255, verbose_name="name")),
                ("description", models.TextField(blank=True, verbose_name="trigger notes")),
                (
                    "written_by",
                    models.CharField(
                        choices=[("person", "A person"), ("model", "The model"), ("rules", "Cadau's rules")],
                        default="person",
                        max_length=8,
                    ),
                ),
                ("conversation_id", models.BigIntegerField(blank=True, null=True)),
                (
                    "restores",
                    models.PositiveIntegerField(
                        blank=True, help_text="The version that a rollback went back to.", null=True
                    ),
                ),
                ("permissions", models.JSONField(blank=True, default=dict, verbose_name="permissions")),
                ("extra", models.JSONField(blank=True, default=dict, verbose_name="other header keys")),
                ("files", models.JSONField(blank=True, default=dict, verbose_name="files")),
                (
                    "evidence",
                    models.JSONField(
                        blank=True, default=dict, help_text="What supports the lines that a deposit wrote."
                    ),
                ),
                ("body_markdown", models.TextField(blank=True, verbose_name="handbook")),
                (
                    "slug",
                    models.SlugField(
                        blank=True, db_index=False, help_text="The one that a new skill came with.", max_length=64
                    ),
                ),
                ("base_version", models.PositiveIntegerField(null=True)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("conversation", "Deposited"),
                            ("manual", "Written"),
                            ("builtin", "Built in"),
                            ("folder", "Folder"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("required", "This workspace reviews every change"),
                            ("hand_edits", "It would remove or rewrite lines that a person wrote"),
                            ("conflict", "It conflicts with an edit made in the meantime"),
                            ("near_duplicate", "It nearly duplicates another skill"),
                            ("agent", "An agent proposed it"),
                        ],
                        max_length=16,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("notes", models.JSONField(default=list)),
                (
                    "tests",
                    models.JSONField(
                        default=list, help_text="Proposed trigger tests, as [message, should recall] pairs."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Waiting"),
                            ("approved", "Approved"),
                            ("merged", "Merged"),
                            ("rejected", "Rejected"),
                        ],
                        default="open",
                        max_length=8,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("edits", models.PositiveIntegerField(default=0)),
                ("decided_at", models.DateTimeField(null=True)),
                ("comment", models.TextField(blank=True)),
                ("published_version", models.PositiveIntegerField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "similar",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="skills.skill"
                    ),
                ),
                (
                    "skill",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="proposals",
                        to="skills.skill",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="proposals", to="workspaces.workspace"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                (
                    "round_id",
                    models.BigIntegerField(
                        default=0, help_text="The reply in Messages, or 0 for the version as a whole."
                    ),
                ),
                ("helpful", models.BooleanField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "skill",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="skills.skill"),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SkillVersion",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("name", models.CharField(max_length=255, verbose_name="name")),
                ("description", models.TextField(blank=True, verbose_name="trigger notes")),
                (
                    "written_by",
                    models.CharField(
                        choices=[("person", "A person"), ("model", "The model"), ("rules", "Cadau's rules")],
                        default="person",
                        max_length=8,
                    ),
                ),
                ("conversation_id", models.BigIntegerField(blank=True, null=True)),
                (
                    "restores",
                    models.PositiveIntegerField(
                        blank=True, help_text="The version that a rollback went back to.", null=True
                    ),
                ),
                ("permissions", models.JSONField(blank=True, default=dict, verbose_name="permissions")),
                ("extra", models.JSONField(blank=True, default=dict, verbose_name="other header keys")),
                ("files", models.JSONField(blank=True, default=dict, verbose_name="files")),
                (
                    "evidence",
                    models.JSONField(
                        blank=True, default=dict, help_text="What supports the lines that a deposit wrote."
                    ),
                ),
                ("body_markdown", models.TextField(blank=True, verbose_name="handbook")),
                ("withdrawn_at", models.DateTimeField(blank=True, null=True)),
                ("slug", models.SlugField(db_index=False, max_length=64)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("conversation", "Deposited"),
                            ("manual", "Written"),
                            ("builtin", "Built in"),
                            ("folder", "Folder"),
                        ],
                        max_length=16,
                        verbose_name="source",
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1, verbose_name="version")),
                ("history_change_reason", models.TextField(blank=True)),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="workspaces.workspace",
                        verbose_name="workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical skill",
                "verbose_name_plural": "historical skills",
                "ordering": ["-version"],
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="TriggerTest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("message", models.TextField(verbose_name="message")),
                ("should_recall", models.BooleanField(verbose_name="should recall")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("vector_model", models.CharField(blank=True, max_length=255)),
                ("vector", models.BinaryField(default=b"")),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "skill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trigger_tests", to="skills.skill"
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspaces.workspace"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Use",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("door", models.CharField(max_length=16)),
                ("token_name", models.CharField(blank=True, max_length=200)),
                ("at", models.DateTimeField()),
                ("count", models.PositiveIntegerField(default=1)),
                (
                    "skill",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uses",
                        to="skills.skill",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SkillVector",
            fields=[
                (
                    "skill",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="vector",
                        serialize=False,
                        to="skills.skill",
                    ),
                ),
                ("model", models.CharField(max_length=255)),
                ("digest", models.CharField(help_text="Of the skill's text when the vector was made.", max_length=32)),
                ("revision", models.BigIntegerField(help_text="The workspace's revision when the vector was stored.")),
                ("data", models.BinaryField()),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="skill",
            index=models.Index(fields=["workspace", "revision"], name="skills_skil_workspa_c790d4_idx"),
        ),
        migrations.AddIndex(
            model_name="skill",
            index=models.Index(
                condition=models.Q(("archived_at__isnull", True)),
                fields=["workspace", "name_key"],
                name="skill_by_name",
            ),
        ),
        migrations.AddIndex(
            model_name="skill",
            index=models.Index(
                condition=models.Q(("archived_at__isnull", True)),
                fields=["workspace", "updated_at", "id"],
                name="skill_by_update",
            ),
        ),
        migrations.AddIndex(
            model_name="skill",
            index=models.Index(
                condition=models.Q(("archived_at__isnull", False)),
                fields=["workspace", "updated_at", "id"],
                name="archived_by_update",
            ),
        ),
        migrations.AddIndex(
            model_name="skill",
            index=models.Index(
                condition=models.Q(("archived_at__isnull", True)),
                fields=["workspace", "source", "updated_at"],
                name="skill_by_source",
            ),
        ),
        migrations.AddIndex(
            model_name="skill",
            index=models.Index(
                condition=models.Q(("archived_at__isnull", True)),
                fields=["workspace", "function_type"],
                name="skill_by_type",
            ),
        ),
        migrations.AddIndex(
            model_name="skill",
            index=models.Index(
                condition=models.Q(
                    ("archived_at__isnull", True), ("last_recalled_at__isnull", True), ("paused", False)
                ),
                fields=["workspace", "id", "source"],
                name="skill_never_recalled",
            ),
        ),
        migrations.AddConstraint(
            model_name="skill",
            constraint=models.UniqueConstraint(
                condition=models.Q(("archived_at__isnull", True)), fields=("workspace", "name"), name="one_skill_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="skill",
            constraint=models.UniqueConstraint(
                condition=models.Q(("archived_at__isnull", True)), fields=("workspace", "slug"), name="one_skill_a_slug"
            ),
        ),
        migrations.AddConstraint(
            model_name="folder",
            constraint=models.UniqueConstraint(fields=("workspace", "skills_path"), name="one_row_a_folder"),
        ),
        migrations.AddConstraint(
            model_name="folderskill",
            constraint=models.UniqueConstraint(fields=("folder", "name"), name="one_row_a_skill_folder"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["workspace", "status", "id"], name="skills_prop_workspa_be2564_idx"),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(fields=["workspace", "created_at"], name="skills_rati_workspa_967f45_idx"),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(
                fields=("user", "round_id", "skill", "version"), name="one_rating_an_occasion"
            ),
        ),
        migrations.AddIndex(
            model_name="skillversion",
            index=models.Index(fields=["workspace", "history_date", "source", "version"], name="version_by_date"),
        ),
        migrations.AddConstraint(
            model_name="skillversion",
            constraint=models.UniqueConstraint(fields=("id", "version"), name="one_row_a_version"),
        ),
        migrations.AddIndex(
            model_name="use",
            index=models.Index(fields=["workspace", "at"], name="skills_use_workspa_8f38ac_idx"),
        ),
        migrations.AddIndex(
            model_name="use",
            index=models.Index(fields=["skill", "version"], name="skills_use_skill_i_1bd793_idx"),
        ),
        migrations.AddIndex(
            model_name="skillvector",
            index=models.Index(fields=["workspace", "revision"], name="skills_skil_workspa_5268b0_idx"),
        ),
    ]
