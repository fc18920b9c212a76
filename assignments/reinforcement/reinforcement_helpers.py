"""Worlds for the reinforcement assignment. You need not change them.

Fix a world's leading arguments with functools.partial to get an `execute(s, a, t)`.
"""


def table_world(rewards, moves, s, a, t):
    """Action a in state s pays rewards[s, a] and leads to moves[s, a], shifted along as time passes.

    The shift makes one action lead to different states at different times, as chance would.
    """
    return float(rewards[s, a]), int(moves[s, a] + t // 3) % len(moves)


def corridor(length, s, a, t):
    """Action 0 steps left and action 1 steps right, along the states 0 to length - 1.

    Stepping off the left end pays 1 and stepping off the right end pays 10. Either way, the agent
    is put back in state 0.
    """
    s_next = s + 1 if a == 1 else s - 1
    if s_next < 0:
        return 1.0, 0
    if s_next == length:
        return 10.0, 0
    return 0.0, s_next
