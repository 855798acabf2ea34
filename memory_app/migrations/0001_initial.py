import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import assistant_site.core.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Index",
            fields=[
                (
                    "owner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("analyser_version", models.PositiveSmallIntegerField()),
                ("memories", models.IntegerField(default=0)),
                ("length", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        validators=[django.core.validators.MaxLengthValidator(200000)],
                        verbose_name="text",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("note", "Note"), ("episode", "Episode")],
                        default="note",
                        help_text="A note is durable. An episode is passing, and may be proposed as a note.",
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("correction", "Correction"),
                            ("fact", "Fact"),
                            ("preference", "Preference"),
                            ("entity", "Entity"),
                        ],
                        default="fact",
                        help_text="A correction puts a mistake right. An entity is a person, place or thing.",
                        max_length=10,
                        verbose_name="category",
                    ),
                ),
                (
                    "project",
                    models.CharField(
                        blank=True,
                        help_text="Leave empty for something that holds in every project.",
                        max_length=100,
                        verbose_name="project",
                    ),
                ),
                (
                    "tags",
                    assistant_site.core.models.fields.TagsField(
                        blank=True,
                        default=list,
                        help_text="Separated by spaces. Search finds them too.",
                        verbose_name="tags",
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        blank=True,
                        help_text="Where this came from.",
                        max_length=500,
                        verbose_name="source",
                    ),
                ),
                (
                    "archived",
                    models.BooleanField(
                        default=False,
                        help_text="Kept, but left out of recall.",
                        verbose_name="archived",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="updated"
                    ),
                ),
                (
                    "recall_count",
                    models.PositiveIntegerField(
                        default=0, editable=False, verbose_name="times recalled"
                    ),
                ),
                (
                    "relevance",
                    models.FloatField(default=0.0, editable=False, verbose_name="mean hit score"),
                ),
                (
                    "recalled_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="last recalled"),
                ),
                ("from_mail", models.BooleanField(default=False, editable=False)),
                ("import_key", models.CharField(blank=True, editable=False, max_length=64)),
                ("import_digest", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "owner",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
                (
                    "replaced_by",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        help_text="The note that recall returns in the place of this.",
                        limit_choices_to={"kind": "note"},
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="replaces",
                        to="memory_app.memory",
                        verbose_name="superseded by",
                    ),
                ),
            ],
            options={
                "verbose_name": "memory",
                "verbose_name_plural": "memories",
                "base_manager_name": "objects",
            },
        ),
        migrations.CreateModel(
            name="Options",
            fields=[
                (
                    "owner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
                (
                    "model_host",
                    models.CharField(
                        blank=True,
                        help_text="Episodes are sent to a language model only while it is at this host.",
                        max_length=300,
                        verbose_name="language model allowed at",
                    ),
                ),
                (
                    "consolidated_at",
                    models.DateTimeField(null=True, verbose_name="last consolidation"),
                ),
                ("consolidation_requested", models.BooleanField(default=False)),
                ("consolidating_until", models.DateTimeField(null=True)),
                ("consolidation_error", models.TextField(blank=True, verbose_name="why it failed")),
                (
                    "by_meaning",
                    models.BooleanField(default=False, verbose_name="search by meaning"),
                ),
                ("embed_after", models.DateTimeField(null=True)),
                (
                    "embedding_error",
                    models.TextField(blank=True, verbose_name="why it is unavailable"),
                ),
            ],
            options={
                "verbose_name": "memory options",
                "verbose_name_plural": "memory options",
            },
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("term", models.CharField(max_length=64)),
                ("count", models.BigIntegerField()),
                ("length", models.BigIntegerField()),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memory_app.memory",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(verbose_name="text")),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("correction", "Correction"),
                            ("fact", "Fact"),
                            ("preference", "Preference"),
                            ("entity", "Entity"),
                        ],
                        max_length=10,
                        verbose_name="category",
                    ),
                ),
                ("project", models.CharField(blank=True, max_length=100, verbose_name="project")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                        ],
                        default="waiting",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                (
                    "written_by",
                    models.CharField(
                        blank=True,
                        help_text="The language model, or empty for an episode’s own words.",
                        max_length=200,
                        verbose_name="written by",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "proposal",
                "verbose_name_plural": "proposals",
            },
        ),
        migrations.CreateModel(
            name="ProposalSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "episode",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory_app.memory",
                    ),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memory_app.proposal",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Word",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word", models.CharField(max_length=64)),
                ("term", models.CharField(max_length=64)),
                ("memories", models.IntegerField()),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vector",
            fields=[
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="vector",
                        serialize=False,
                        to="memory_app.memory",
                    ),
                ),
                ("model", models.CharField(max_length=16)),
                ("direction", models.BinaryField()),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("archived", False), ("replaced_by__isnull", True)),
                fields=["owner", "category", "-updated_at"],
                name="memory_latest",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("recalled_at__isnull", False)),
                fields=["owner", "recall_count"],
                name="memory_recalled",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["owner", "kind", "-created_at"], name="memory_by_kind"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["owner", "project"], name="memory_by_project"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["owner", "import_key"], name="memory_by_import_key"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("replaced_by__isnull", False)),
                fields=["replaced_by"],
                name="memory_replaced",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("category__in", ["correction", "fact", "preference", "entity"]),
                    ("kind__in", ["note", "episode"]),
                ),
                name="memory_of_known_sort",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(("replaced_by", models.F("id")), _negated=True),
                name="memory_does_not_replace_itself",
            ),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(
                fields=["owner", "term", "memory", "count", "length"], name="postings"
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["owner", "state"], name="proposals_by_state"),
        ),
        migrations.AddIndex(
            model_name="word",
            index=models.Index(
                condition=models.Q(("memories__lte", 0)), fields=["owner"], name="words_unused"
            ),
        ),
        migrations.AddConstraint(
            model_name="word",
            constraint=models.UniqueConstraint(fields=("owner", "word", "term"), name="word_once"),
        ),
        migrations.AddIndex(
            model_name="vector",
            index=models.Index(fields=["owner", "model"], name="vectors_of_model"),
        ),
    ]
