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
        memo = library.memo
        cards = [library.index.card(skill_id) for skill_id in sorted(library.index.slots)]
    if "overlaps" not in memo:
        memo["overlaps"] = overlaps([card for card in cards if not card.paused])[:MOST_PAIRS]
    pairs = memo["overlaps"]
    ids = {skill_id for pair in pairs for skill_id in pair[:2]}
    skills = live_skills(actor).defer(*HEAVY, "findings").in_bulk(ids)
    return [(skills[one], skills[other], share) for one, other, share in pairs if one in skills and other in skills]
