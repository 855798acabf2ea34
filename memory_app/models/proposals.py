"""The notes that consolidation proposes, and the episodes that they are drawn from."""

from collections.abc import Sequence

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Owned, Recorded, Values
from assistant_site.core.text.clipping import one_line
from memory_app.models.memory import Category, Memory


class Proposal(Owned):
    """A note that consolidation suggests. It changes nothing until its owner accepts it."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")

    text = models.TextField(_("text"))
    category = models.CharField(_("category"), max_length=10, choices=Category)
    project = models.CharField(_("project"), max_length=100, blank=True)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.WAITING)
    written_by = models.CharField(
        _("written by"),
        max_length=200,
        blank=True,
        help_text=_("The language model, or empty for an episode’s own words."),
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("proposal")
        verbose_name_plural = _("proposals")
        indexes = [models.Index(fields=["owner", "state"], name="proposals_by_state")]

    def __str__(self) -> str:
        return one_line(self.text[:1000], 80)

    @classmethod
    def quoting(
        cls, model: type[Recorded], row_id: int, versions: Sequence[Values]
    ) -> list["Proposal"]:
        """Return the proposals that were drawn from a memory, or that became it."""
        if model is not Memory:
            return []
        cited = ProposalSource.objects.filter(episode=row_id).values("proposal")
        texts = [version["text"] for version in versions if "text" in version]
        own = cls.objects.filter(owner=versions[0]["owner_id"])
        present_text = Memory.objects.filter(pk=row_id).values("text")
        return list(own.filter(Q(pk__in=cited) | Q(text__in=texts)).exclude(text__in=present_text))

    @property
    def sources(self) -> models.QuerySet[Memory]:
        cited = ProposalSource.objects.filter(proposal=self).values("episode")
        return Memory.objects.filter(pk__in=cited).order_by("pk")


class ProposalSource(models.Model):
    """An episode that has been reviewed, and so is not proposed again."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="+")
    # It outlives the episode, so that undoing a deletion does not bring a rejected one back.
    episode = models.ForeignKey(Memory, models.DO_NOTHING, db_constraint=False, related_name="+")

    def __str__(self) -> str:
        return f"Episode {self.episode_id} of proposal {self.proposal_id}"
