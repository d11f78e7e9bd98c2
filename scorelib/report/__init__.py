"""Typed results, and their sentences, tables, text, Markdown and CSV."""
