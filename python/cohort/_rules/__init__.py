"""What rules are made of.

A rule is a pure function. It takes a `Spec` for each array and the options, all by keyword, and gives a `Call`. It
touches no array, device or native module, so that a tracing compiler can use it alone. A size may be symbolic: a rule
does arithmetic on it, but tests it only if it `is_known`. The skipped checks are made when the call is executed.
"""
