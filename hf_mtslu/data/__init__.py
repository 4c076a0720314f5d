"""Readers: any supported DATA to conversations."""
