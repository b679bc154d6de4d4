"""Whether a text is Chinese or English, which decides a deposit's headings and a function type's form."""

import re

from skills.pack.slugs import HAN

# A word of English prose, not a piece of an address, a command or a field name.
ENGLISH_WORD = re.compile(r"(?<![^\s\"“(])[A-Za-z][a-z']*+(?![^\s,.!?\"”)]|\.\w)")


def language_of(text: str) -> str:
    """Either "zh" or "en". Chinese work is full of English terms, so a character weighs as much as a word."""
    return "zh" if len(HAN.findall(text)) > len(ENGLISH_WORD.findall(text)) else "en"
