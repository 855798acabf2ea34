import gettext
import os

from assistant_site.server.translations import compile_stale


def test_translations_are_compiled_when_missing_or_stale_and_only_then(tmp_path):
    source = tmp_path / "ru" / "LC_MESSAGES" / "django.po"
    source.parent.mkdir(parents=True)
    compiled = source.with_suffix(".mo")

    def translate_as(word):
        header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
        source.write_text(f'{header}msgid "Done"\nmsgstr "{word}"\n', "utf-8")
        compile_stale(tmp_path)
        with compiled.open("rb") as file:
            return gettext.GNUTranslations(file).gettext("Done")

    assert translate_as("Готово") == "Готово"
    os.utime(compiled, (0, 0))
    assert translate_as("Сделано") == "Сделано"
    before = compiled.stat().st_ino
    compile_stale(tmp_path)
    assert compiled.stat().st_ino == before
    assert len(list(source.parent.iterdir())) == 2
