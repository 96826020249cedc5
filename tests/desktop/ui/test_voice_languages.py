import pytest

from desktop.ui.devices.languages import select_voice_tag


@pytest.mark.parametrize(
    ("language", "voice_tags", "expected"),
    [
        ("zh", ["yue", "hak", "cmn", "cmn-LATN-PINYIN"], "cmn-LATN-PINYIN"),
        ("zh", ["yue", "cmn"], "cmn"),
        ("zh", ["zh_HK", "zh_TW", "zh_CN"], "zh_CN"),
        ("zh", ["zh_HK", "zh_TW"], "zh_TW"),
        ("zh", ["zh_HK", "zh-Hant-MO", "zh-yue", "yue_HK"], None),
        ("zh-HK", ["zh_CN", "yue"], "yue"),
        ("en", ["en-US", "en-GB-X-RP", "en-GB"], "en-GB"),
        ("es", ["es-419", "es"], "es"),
        ("pt", ["pt", "pt-BR"], "pt-BR"),
        ("pt-PT", ["pt_BR", "pt_PT"], "pt_PT"),
        ("no", ["nb"], "nb"),
        ("tl", ["fil_PH"], "fil_PH"),
        ("qqq", ["cmn", "xxx", "C"], None),
        ("", ["en", ""], None),
    ],
)
def test_the_best_voice_for_a_language_is_selected(language, voice_tags, expected):
    assert select_voice_tag(voice_tags, language) == expected
