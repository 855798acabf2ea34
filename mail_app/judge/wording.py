"""The judge's own words, in the owner's language. It is pure, so it cannot use Django's."""

from mail_app.judge.vocabulary import table

LANGUAGES = ("en", "ru")


def phrase(language: str, section: str, name: str) -> str:
    """English stands in for a language that has no table."""
    code = language[:2].lower()
    return str(table(f"replies.{code if code in LANGUAGES else 'en'}")[section][name])


def sentence_of(language: str, reasons: list[str]) -> str:
    """One sentence from the names of some signals."""
    text = "; ".join(dict.fromkeys(phrase(language, "reasons", name) for name in reasons))
    return text[:1].upper() + text[1:] + "."
