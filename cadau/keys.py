"""The installation's secret key, and what is derived from it."""

import base64
import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def stored_key(folder: Path) -> str:
    """The key in the data folder, made on first use."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # Linking is atomic, so processes that start together agree on one whole key.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()


def fingerprint() -> str:
    return salted_hmac("cadau.fingerprint", "", algorithm="sha256").hexdigest()


def digest(credential: str) -> str:
    """What is stored in place of a token or link. They are long and random, so a fast hash is enough."""
    return hashlib.sha256(credential.encode(errors="replace")).hexdigest()


def encrypt(value: str) -> str:
    return _cipher().encrypt(value.encode()).decode()


def decrypt(sealed: str) -> str:
    return _cipher().decrypt(sealed).decode()


def _cipher() -> "Fernet":
    from cryptography.fernet import Fernet

    return Fernet(base64.urlsafe_b64encode(salted_hmac("cadau.encryption", "", algorithm="sha256").digest()))
