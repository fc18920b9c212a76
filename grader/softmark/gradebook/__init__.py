"""The term's records: who is in the class, what they handed in, each result and each staff decision.

Marks are derived from these whenever they are asked for, and never stored.
"""
