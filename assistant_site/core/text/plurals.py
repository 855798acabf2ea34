"""Plural forms for the pure modules, which cannot ask Django for a translation."""

from collections.abc import Sequence


def plural(count: int, forms: Sequence[str]) -> str:
    """Pick the form for `count` and put the number in place of its `{n}`.

    Two forms are English (one, other). Three are Russian (1, 21; 2 to 4, 22; 5 to 20, 111).
    """
    if len(forms) == 2:
        form = forms[count != 1]
    elif 11 <= count % 100 <= 14:
        form = forms[2]
    else:
        form = forms[{1: 0, 2: 1, 3: 1, 4: 1}.get(count % 10, 2)]
    return form.replace("{n}", str(count))
