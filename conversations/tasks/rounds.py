from cadau.jobs.periodic import every
from conversations.actions.steps import end_abandoned, forget_old_credentials
from conversations.agent import live
from conversations.models.round import Round


@every(seconds=5)
def end_abandoned_rounds() -> None:
    # On an overloaded machine a living round can miss its heartbeat.
    end_abandoned(Round.objects.exclude(pk__in=live.written_here()))


every(seconds=300)(forget_old_credentials)
