"""The tables, charts and diagrams of the docs. scripts/make_figures.py writes them."""
