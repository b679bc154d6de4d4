from cadau.jobs.runner import Run
from conversations.actions.publishing import carry_out_deposit


def deposit(run: Run) -> None:
    carry_out_deposit(actor=run.actor, run=run)
