from cadau.jobs.runner import Run
from skills.actions.function_type import summarise_type


def summarise(run: Run, skill_id: int) -> None:
    summarise_type(actor=run.actor, skill_id=skill_id, run=run)
