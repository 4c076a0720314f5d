"""Removes transcribers' tags, such as `[noise]` and `<unk>`, which are not speech."""

import re

from .lang_en import NON_SPEECH_EVENT

_remove_event_tags = re.compile(rf"[\[<({{*] ?/?(?:{NON_SPEECH_EVENT}) ?/?[\]>)}}*]", re.IGNORECASE).sub
# Tags differ among corpora, so a message that has only lowercase tags is not speech, whatever they say.
_match_only_tags = re.compile(r"(?:[\[<{][a-z]{2,20}+(?:[ _-][a-z]{1,20}+)?[\]>}]|[\s.,])*+").fullmatch


def strip_transcription_tags(text: str) -> str:
    """Returns `text` without its tags, and an empty string if it has nothing else."""
    if not ("[" in text or "<" in text or "(" in text or "{" in text or "*" in text):
        return text
    speech = _remove_event_tags(" ", text)
    if _match_only_tags(speech):
        return ""
    return text if speech == text else " ".join(speech.split())
