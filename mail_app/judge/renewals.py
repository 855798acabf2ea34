"""Tell a contract that renews by itself from one that its holder must renew."""

import re

from assistant_site.core.text.folding import fold_in_place
from mail_app.judge.reading import Reading, Sentence

_GAP = "(?: [^ ]+){0,6}? "
_STATEMENTS = (
    rf"(?:renews|(?:will|'ll|set to|due to) (?:be )?renew\w*){_GAP}automatically",
    r"(?:will|'ll|set to|due to) (?:be )?auto(?:matically)?[ -]*(?:be )?renew",
    r"auto(?:matically)?[ -]*renews",
    rf"(?:продлится|продлевается|будет продлен\w*){_GAP}автоматически",
    r"автоматически (?:продлится|продлевается|продлен)",
    rf"verlängert{_GAP}automatisch|automatisch (?:verlängert|verlengd)",
    f"(?:renovará|renueva|renovad[oa]|renouvelée?|reconduite?|rinnoverà|rinnovat[oa]){_GAP}autom",
    f"[将会]{_GAP}自 动 续",
)
_BY_ITSELF = re.compile(fold_in_place("|".join(_STATEMENTS)))


def renews_by_itself(reading: Reading) -> bool:
    """Return True if a mail says outright that it will be renewed, and tells of no failure."""
    if any("failed" in each.concept_names for each in reading.sentences):
        return False
    return any(map(_promises_it, reading.sentences))


def _promises_it(sentence: Sentence) -> bool:
    """Return False where a renewal is denied, or depends on anything but not cancelling."""
    concepts = sentence.concept_names
    is_denied = "negation" in concepts and "no_action" not in concepts
    is_supposed = "condition" in concepts and "cancel" not in concepts
    return not (is_denied or is_supposed) and bool(_BY_ITSELF.search(" ".join(sentence.words)))
