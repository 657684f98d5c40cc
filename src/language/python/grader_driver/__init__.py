"""The program's end of the protocol for Python, and what adapters use to reach a student's code."""
