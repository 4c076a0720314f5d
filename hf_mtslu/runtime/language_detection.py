"""Detects the language of example lines or training text, for data whose schema names none."""

SAMPLE_SIZE, MAX_TEXT_LENGTH = 300, 200  # messages, and characters of each
# In nats. A few names and codes resemble any language, so English is kept unless another is this much likelier.
ENGLISH_MARGIN = 20


def detect_language(texts: list[str]) -> str:
    """Returns the ISO 639-1 code of the language of most of `texts`."""
    import py3langid  # slow to import, and most schemas do not need it
    from babel.localedata import exists

    sample = " ".join(text[:MAX_TEXT_LENGTH] for text in texts[:: len(texts) // SAMPLE_SIZE + 1]).lower()
    scores = {code: score for code, score in py3langid.rank(sample) if len(code) == 2 and exists(code)}
    likeliest = max(scores, key=scores.__getitem__)
    return likeliest if scores[likeliest] - scores["en"] > ENGLISH_MARGIN else "en"
