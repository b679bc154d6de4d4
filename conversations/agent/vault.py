"""The secret values that a conversation must never show."""

from collections.abc import Sequence

from cadau import keys
from cadau.workspaces.access import Actor
from conversations.access.permissions import credentials_of, granted_names, secrets_in
from conversations.agent.keyring import Key, Keyring
from conversations.models.round import Round
from skills.pack.secret_context import Said, secrets_said
from skills.pack.secrets import mask_found
from skills.pack.text import UNSTORABLE


def keyring_for(actor: Actor, round: Round | None = None) -> Keyring:
    """The workspace's values. With a round, its conversation's too, and those that it may use are granted."""
    keyring, granted = Keyring(), set()
    if round:
        granted = granted_names(actor, round)
        for found in credentials_of(actor).filter(round__conversation_id=round.conversation_id):
            hosts = (found.host,) if found.host else ()
            keyring.add(Key(found.name, keys.decrypt(found.sealed_value), hosts, found.round_id == round.pk))
    for name, entry in secrets_in(actor.workspace).items():
        keyring.add(Key(name, entry.reveal(), entry.hosts, name in granted))
    return keyring


def conceal(texts: Sequence[Said], keyring: Keyring) -> tuple[list[str], dict[str, str]]:
    """The texts with known values and anything else that looks like a secret masked, and the new values by name."""
    # A new value must not take the name of a stored secret, or it would stand for that one.
    known = {key.value or f"\0{name}": name for name, key in keyring.keys.items()}
    texts = [said._replace(text=keyring.mask(UNSTORABLE.sub("", said.text))) for said in texts]
    masked = mask_found([(said.text, secrets_said(said)) for said in texts], known)
    return [one.text for one in masked], {name: value for value, name in known.items() if name not in keyring.keys}
