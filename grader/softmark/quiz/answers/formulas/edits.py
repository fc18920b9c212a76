"""Small changes to an expression, of the kinds that students make."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import islice, permutations

from .expressions import Expression, apply

Edit = Callable[[Expression], Iterator[Expression]]  # the ways of changing an expression at its top


def edited(node: Expression, edit: Edit) -> Iterator[Expression]:
    """With that edit in each place in turn. A product of many factors is one place."""
    yield from edit(node)
    is_product = node.operation == "product"
    operands = factors_of(node) if is_product else node.operands
    for at, operand in enumerate(operands):
        for other in edited(operand, edit):
            changed = (*operands[:at], other, *operands[at + 1 :])
            yield multiplied(*changed) if is_product else apply(node.operation, *changed)


def reordered(node: Expression) -> Iterator[Expression]:
    factors = factors_of(node)
    scalars = [factor for factor in factors if factor.is_scalar]
    for order in islice(permutations(factor for factor in factors if not factor.is_scalar), 1, 24):
        yield multiplied(*scalars, *order)


def without_a_factor(node: Expression) -> Iterator[Expression]:
    if node.operation == "product":
        factors = factors_of(node)
        yield from (multiplied(*factors[:at], *factors[at + 1 :]) for at in range(len(factors)))
    elif node.operation in ("⊙", "/"):
        yield from node.operands


def factors_of(node: Expression) -> list[Expression]:
    if node.operation != "product":
        return [node]
    return [*factors_of(node.operands[0]), *factors_of(node.operands[1])]


def multiplied(*factors: Expression) -> Expression:
    return reduce(partial(apply, "product"), factors)


def with_a_sign_flipped(node: Expression) -> Iterator[Expression]:
    if node.operation in ("+", "-"):
        yield apply("+" if node.operation == "-" else "-", *node.operands)
        yield apply(node.operation, apply("negative", node.operands[0]), node.operands[1])
    elif node.operation == "negative":
        yield node.operands[0]
