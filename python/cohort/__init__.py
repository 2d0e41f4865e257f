"""Cooperative GPU algorithms."""
