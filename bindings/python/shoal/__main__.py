"""`python -m shoal` is the shoal program."""

from ._program import main

main()
