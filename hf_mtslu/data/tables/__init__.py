"""Reads and writes tables with one message per row, independent of the file format."""
