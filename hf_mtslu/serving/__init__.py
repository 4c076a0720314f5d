"""The HTTP server of `mtslu serve`."""
