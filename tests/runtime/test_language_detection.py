import pytest

from hf_mtslu.runtime.language_detection import detect_language


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["Una mesa para tres", "¿A qué hora cierran?", "Quiero cancelar mi reserva"], "es"),
        (["Ich möchte einen Tisch reservieren", "Wann öffnen Sie morgen?"], "de"),
        (["A table for three", "When do you close?"], "en"),
        (["hi", "Okafor 4471", "ok"], "en"),
        ([], "en"),
    ],
)
def test_the_language_of_a_few_lines(texts, language):
    assert detect_language(texts) == language
