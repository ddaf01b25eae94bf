"""Holds the `ltlc-train` program, which the `ltlc` package starts."""
