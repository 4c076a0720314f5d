"""Validates the URL of a language model's server, and selects the API key that may be sent to it."""

import ipaddress
import os
import re
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

import httpx2
from huggingface_hub import get_token

from ...remote_code.errors import InputError

KEY_VARIABLE = "MTSLU_LLM_KEY"
ROUTER_URL = "https://router.huggingface.co/v1"


def resolve_address(address: str, model: str) -> tuple[SplitResult, str]:
    """Returns the URL and the model name to request. The address `hf` or `hf:PROVIDER` means Hugging Face's router."""
    if match := re.fullmatch(r"hf(:[\w-]+)?", address):
        address, model = ROUTER_URL, model + (match[1] or "")
    with suppress(ValueError, httpx2.InvalidURL):
        url = urlsplit(address.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and httpx2.URL(url.geturl()).host:
            return url, model
    raise InputError(
        "--llm must be a URL such as http://localhost:8000/v1, hf for Hugging Face's inference providers, "
        "or hf:PROVIDER, as in hf:together"
    )


def find_api_key(url: SplitResult) -> str | None:
    """Returns the key for `url`. A key that was configured for one service is not sent to another."""
    key = os.environ.get(KEY_VARIABLE)
    # Other Hugging Face hosts get no token, because anyone can run an endpoint or a Space there.
    if not key and url[:2] == urlsplit(ROUTER_URL)[:2]:
        key = get_token()
    is_openai = url[:2] == ("https", "api.openai.com") or f"//{url.netloc}/" in f"{os.getenv('OPENAI_BASE_URL')}/"
    if not key and (is_openai or _is_loopback(url.hostname or "")):
        key = os.environ.get("OPENAI_API_KEY")
    key = (key or "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"the API key contains a space or a non-ASCII character; set {KEY_VARIABLE} again")
    return key or None


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
