from cadau.jobs.periodic import every
from conversations.actions.steps import end_abandoned, forget_old_credentials
from conversations.models.round import Round


@every(seconds=5)
def end_abandoned_rounds() -> None:
    end_abandoned(Round.objects.all())


every(seconds=300)(forget_old_credentials)
