"""From the files that a student handed in to the functions that are graded.

In the judge, `files` finds and reads a submission and `source` picks its code out as text.
In the worker, `program` parses that text and runs only what each graded name needs.
The student kit carries this package, so it imports only the standard library.
"""
