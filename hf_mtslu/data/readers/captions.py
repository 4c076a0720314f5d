"""Reads call transcripts in WebVTT or SRT. A file is one conversation."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ...remote_code.errors import InputError
from ...remote_code.messages import Conversation, Message
from ..files import decode_text, read_all
from ..read_context import ReadContext, Record, format_value, try_parse
from ..tables.speakers import lookup_role, make_unknown_role_error, resolve_role

_SRT_TIMING = re.compile(r"^[ \t]{0,8}\d{1,4}:\d\d?:\d\d?[,.]\d{1,6} {0,8}-->", re.MULTILINE)
# Editors leave spaces on the blank line before a cue, which WebVTT would read as part of the previous cue.
_PADDED_SEPARATOR = re.compile(r"\n[ \t]++\n(?=(?:[^\n]*+\n)?[^\n]*?-->)")
_VOICE_TAG = re.compile(r"<v(?:\.[^\s<>]*+)?\s++([^<>]*+)>")
# Only known tags are markup, because transcription tools do not escape the "<" of "<5 miles".
_MARKUP = re.compile(
    r"</?(?:[bciuv]|ruby|rt|lang|font)(?:[.\s][^<>]*+)?>|<\d[\d:]{3,12}\.\d{1,3}>|\{\\[^{}]*+\}", re.IGNORECASE
)
# Zoom and Whisper-based tools have no voice tags: "Ann Lee: Hello", "+1 202 555 0143: Hello", "[SPEAKER_00]: Hello".
_NAME_PREFIX = re.compile(
    r"^[ \t]{0,8}(?:- ?|>> ?)?(?:\[([^\]\n]{1,60})\]:?|([\w+(*][^:\n]{0,59}):)(?:\s|$)", re.MULTILINE
)


def read(stream: Any, path: Path, context: ReadContext) -> Iterator[Record]:
    cues = _parse_cues(decode_text(read_all(stream, path), path, context.encoding).read(), path)
    yield try_parse(str(path), _build_conversation, cues, path, context)


def _parse_cues(text: str, path: Path) -> list[str]:
    """Returns the text of each cue, with any voice tags."""
    import webvtt

    text = _PADDED_SEPARATOR.sub("\n\n", text.lstrip())
    has_header = text.startswith("WEBVTT")
    is_srt = not has_header and bool(_SRT_TIMING.search(text))
    added_header = "" if has_header or is_srt else "WEBVTT\n\n"
    try:
        document = webvtt.from_buffer(io.StringIO(added_header + text), format="srt" if is_srt else "vtt")
    except webvtt.WebVTTError as error:
        raise InputError(f"{path} is not valid WebVTT or SRT ({str(error)[:200]}); export it again") from None
    fix = "each caption needs a line such as 00:00:01.000 --> 00:00:03.000 directly above it"
    if not document.captions:
        raise InputError(f"{path} has no captions; {fix}")
    for issue in document.parse_issues:
        if block := "\n".join(issue.lines).strip():
            line_number = issue.line - added_header.count("\n")
            raise InputError(f"{path}, line {line_number}: {format_value(block)} is not part of a valid caption; {fix}")
    return [caption.text if is_srt else caption.raw_text for caption in document.captions]


def _build_conversation(cues: list[str], path: Path, context: ReadContext) -> Conversation:
    if any(map(_VOICE_TAG.search, cues)):
        segments = _split_by_speaker(cues, _VOICE_TAG, None)
    elif speakers := _find_speakers(cues := [_MARKUP.sub("", cue).strip() for cue in cues], context):
        segments = _split_by_speaker(cues, _NAME_PREFIX, speakers)
    else:
        context.warn_once("captions", f"{path} does not identify speakers, so every caption is read as a user message.")
        texts = filter(None, map(_strip_markup, cues))
        return {"id": path.name, "messages": [{"role": "user", "content": text} for text in texts]}
    messages: list[Message] = []
    # Cues are cut to fit a screen, so consecutive cues of one speaker form one message.
    for speaker, group in groupby(segments, itemgetter(0)):
        role = resolve_role(speaker, context.roles) if speaker else "system"
        if role is None:
            raise make_unknown_role_error(speaker)
        messages.append({"role": role, "content": " ".join(text for _, text in group), "speaker": speaker})
    return {"id": path.name, "messages": messages}


def _find_speakers(cues: list[str], context: ReadContext) -> set[str]:
    """Returns the prefixes that are speaker names, or nothing if the transcript does not name its speakers."""
    prefixes = [match for cue in cues for match in _NAME_PREFIX.finditer(cue)]
    known = {name for name in map(_get_speaker, prefixes) if lookup_role(name.lower(), context.roles)}
    # "[noise]" is a transcriber's tag, and a colon in the middle of a cue is usually punctuation.
    leading = Counter(
        _get_speaker(match)
        for match in prefixes
        if (match.start() == 0 or match[0].lstrip()[0] in "->") and (":" in match[0] or not match[1].islower())
    )
    speakers = known | {name for name, count in leading.items() if count > 1 or _is_name(name)}
    is_named = [match is not None and _get_speaker(match) in speakers for match in map(_NAME_PREFIX.match, cues)]
    # A name may appear only where the speaker changes, but then the first cue has one.
    has_speakers = known or 2 * sum(is_named) > len(cues) or (is_named[0] and sum(is_named) > 1)
    return speakers if has_speakers else set()


def _is_name(prefix: str) -> bool:
    """Distinguishes "Ann Lee" and "Speaker 2" from the start of a sentence such as "My number is"."""
    words = prefix.split()
    return len(words) == 1 or not any(word[0].islower() for word in words[:1] + words[-1:])


def _split_by_speaker(
    cues: Iterable[str], pattern: re.Pattern[str], speakers: set[str] | None
) -> Iterator[tuple[str, str]]:
    """Yields each segment of text with its speaker. `speakers` restricts which matches of `pattern` count."""
    speaker = ""
    for cue in cues:
        position = 0
        for match in pattern.finditer(cue):
            if speakers is None or _get_speaker(match) in speakers:
                if text := _strip_markup(cue[position : match.start()]):
                    yield speaker, text
                speaker, position = _get_speaker(match), match.end()
        if text := _strip_markup(cue[position:]):
            yield speaker, text


def _get_speaker(match: re.Match[str]) -> str:
    return html.unescape(match[match.lastindex or 0]).strip()


def _strip_markup(text: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", text)).split())
