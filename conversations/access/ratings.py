from cadau.workspaces.access import Actor
from conversations.models.round import Round
from skills.models.rating import Rating


def thumbs_in(actor: Actor, conversation_id: int) -> dict[int, bool]:
    """The actor's thumb on each round of a conversation that has one."""
    rounds = Round.objects.filter(conversation_id=conversation_id).values("pk")
    return dict(Rating.objects.filter(user=actor.user, round_id__in=rounds).values_list("round_id", "helpful"))
