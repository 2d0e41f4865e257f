"""One file for each algorithm: its rule, and the public functions that execute it.

docs/python.md describes the arguments that they share.
"""
