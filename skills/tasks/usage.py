from django.conf import settings

from cadau.jobs.periodic import every
from cadau.jobs.retention import delete_older
from skills.actions.usage import flush_uses
from skills.models.usage import Use

every(seconds=2, flush=True)(flush_uses)


@every(seconds=3600)
def forget_old_uses() -> None:
    delete_older(Use.objects.all(), "at", days=settings.CADAU_KEEP_USAGE_DAYS)
