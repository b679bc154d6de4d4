from cadau.workspaces.access import Actor
from skills.access.library import library_of
from skills.access.skills import HEAVY, live_skills
from skills.models.skill import Skill

MOST_PAIRS = 200


def overlapping_pairs(actor: Actor) -> list[tuple[Skill, Skill, float]]:
    """Active skills that compete for the same messages, with how alike they are from 0 to 1, closest first."""
    from skills.recall.overlaps import overlaps

    library = library_of(actor)
    with library.index.lock:
        cards = [card for card in map(library.index.card, sorted(library.index.slots)) if not card.paused]
    offers = hash(tuple((card.id, card.offer) for card in cards))
    known_for, pairs = library.overlaps
    if known_for != offers:
        pairs = overlaps(cards)[:MOST_PAIRS]
        library.overlaps = offers, pairs
    ids = {skill_id for pair in pairs for skill_id in pair[:2]}
    skills = live_skills(actor).defer(*HEAVY, "findings").in_bulk(ids)
    return [(skills[one], skills[other], share) for one, other, share in pairs if one in skills and other in skills]
