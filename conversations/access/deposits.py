"""Loading a person's deposits, and the skills that a deposit has to know about."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from cadau.errors import or_not_found
from cadau.jobs.access import jobs_for
from cadau.jobs.models import Job, Status
from cadau.workspaces.access import Actor
from conversations.access.conversations import conversations_of
from conversations.distil.similarity import fingerprint, nearly_duplicates, subject_of
from conversations.distil.values import overlap, terms
from conversations.models.conversation import Conversation, Message
from conversations.models.deposit import Deposit
from skills.access.skills import unarchived_skills
from skills.models.content import Source, Writer, document_of
from skills.models.skill import Skill, SkillVersion
from skills.pack.document import Document
from skills.pack.merge import line_key, lost_lines
from skills.pack.slugs import name_key

MAX_CHOICES = 5
MAX_TERMS = 30
CANDIDATES = 20


@dataclass(frozen=True)
class Support:
    line: int
    conversation_id: int
    message_id: int


def deposits_of(actor: Actor) -> QuerySet[Deposit]:
    return Deposit.objects.filter(conversation__in=conversations_of(actor)).select_related("skill", "proposal__skill")


def get_deposit(actor: Actor, job_id: int) -> Deposit:
    return or_not_found(deposits_of(actor).filter(pk=job_id).first(), _("There is no such deposit."))


def cards(actor: Actor, deposits: QuerySet[Deposit]) -> list[tuple[Deposit, Job | None]]:
    """Each deposit with its job, for as long as that has not told it an outcome."""
    found = list(deposits)
    jobs = jobs_for(actor).in_bulk([deposit.pk for deposit in found if not deposit.outcome])
    # A job that ended between the two queries.
    if any(job.status == Status.DONE for job in jobs.values()):
        found = list(deposits.all())
    return [(deposit, jobs.get(deposit.pk)) for deposit in found]


def updatable_skills(actor: Actor) -> QuerySet[Skill]:
    return unarchived_skills(actor).filter(source__in=[Source.CONVERSATION, Source.MANUAL])


def find_target(actor: Actor, conversation: Conversation, name: str) -> tuple[Skill | None, list[Skill]]:
    """The skill that "update …" means, if that is beyond doubt, and the likeliest ones to choose from."""
    at_hand = set(conversation.deposits.values_list("skill_id", flat=True))
    at_hand |= {
        skill["id"] for recalled in conversation.rounds.values_list("recalled", flat=True) for skill in recalled
    }
    wanted, about = terms(name), terms(conversation.title)
    # A term is the start of a word, so the database can leave out the skills that share none.
    key = name_key(name)
    likely = Q(name_key=key) | Q(slug=key)
    for term in sorted(wanted or about)[:MAX_TERMS]:
        likely |= Q(name__icontains=term)
    latest = updatable_skills(actor).only("name", "slug", "workspace_id", "source", "archived_at").order_by("-revision")
    # A name must be tried on every skill. A title only orders the choices, so the latest that fit it will do.
    alike = latest.filter(likely)[: None if name else 20 * MAX_CHOICES]
    used = latest.order_by().filter(pk__in=at_hand - {None})
    skills = list(dict.fromkeys([*used, *alike, *latest[:MAX_CHOICES]]))
    if name:
        exact = [skill for skill in skills if key in (name_key(skill.name), skill.slug)]
        meant = exact or [skill for skill in skills if wanted and wanted <= terms(skill.name)]
    else:
        meant = [skill for skill in skills if skill.pk in at_hand]

    def fit(skill: Skill) -> tuple[bool, float, bool, float]:
        words = terms(skill.name)
        return skill in meant, overlap(wanted, words), skill.pk in at_hand, overlap(about, words)

    return meant[0] if len(meant) == 1 else None, sorted(skills, key=fit, reverse=True)[:MAX_CHOICES]


def near_duplicate(actor: Actor, document: Document, *, since_revision: int = -1) -> Skill | None:
    skills = unarchived_skills(actor).filter(revision__gt=since_revision)
    if namesake := skills.filter(name_key=name_key(document.name)).first():
        return namesake
    subject = subject_of(document.name, document.description)
    scores = {}
    for pk, name, description in skills.values_list("pk", "name", "description"):
        text = f"{name} {description}".casefold()
        scores[pk] = sum(term in text for term in subject), -len(text)
    closest = sorted(scores, key=scores.__getitem__, reverse=True)[:CANDIDATES]
    loaded = skills.in_bulk(closest)
    return next(
        (loaded[pk] for pk in closest if pk in loaded and nearly_duplicates(document, document_of(loaded[pk]))), None
    )


def hand_written_lines_lost(skill: Skill, document: Document) -> list[str]:
    """The lines that a person added in some version, and that `document` would remove or rewrite."""
    lost = lost_lines(f"{skill.description}\n{skill.body_markdown}", f"{document.description}\n{document.body}")
    if not lost:
        return []
    by_hand: set[str] = set()
    previous = ""
    versions = SkillVersion.objects.filter(id=skill.pk).order_by("version")
    for writer, restores, *parts in versions.values_list("written_by", "restores", "description", "body_markdown"):
        text = "\n".join(parts)
        # A rollback writes nothing new: each of its lines was judged when it first appeared.
        if writer == Writer.PERSON and not restores:
            by_hand.update(map(line_key, lost_lines(text, previous)))
        previous = text
    return [line for line in lost if line_key(line) in by_hand]


def support_for(actor: Actor, skill: Skill) -> list[Support]:
    """The turn behind each line of the handbook, as far as it is in one of the actor's own conversations."""
    if not skill.evidence:
        return []
    lines = enumerate(skill.body_markdown.split("\n"), 1)
    cited = {number: pk for number, line in lines if (pk := skill.evidence.get(fingerprint(line)))}
    readable = Message.objects.filter(pk__in=set(cited.values()), conversation__in=conversations_of(actor))
    conversation_of = dict(readable.values_list("pk", "conversation_id"))
    return [Support(number, conversation_of[pk], pk) for number, pk in cited.items() if pk in conversation_of]
