from cadau.jobs.periodic import every
from skills.actions.digests import refresh_digests
from skills.models.skill import Skill


@every(seconds=30)
def keep_digests_fresh() -> None:
    """A feed would do this itself, but after a large import not within the ten seconds that clients wait."""
    refresh_digests(Skill.objects.filter(archived_at=None))
