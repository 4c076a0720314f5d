"""The server's defaults. This module has no imports, so that `mtslu serve --help` stays fast."""

MIN_CONFIDENCE = 0.9
FALLBACK_TIMEOUT_SECONDS = 60.0
