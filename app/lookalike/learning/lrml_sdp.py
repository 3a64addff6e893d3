"""LRML as the semidefinite programme that its paper first states."""

from typing import Any

import numpy as np
from scipy import sparse

from lookalike.errors import InvalidInputError, MissingExtraError, TooLargeError
from lookalike.learning.constraints import Matrix
from lookalike.learning.lrml import LRML

# The solver's time grows with the cube of this, and at this size is several minutes.
MOST_DIMENSIONS = 1200


class LRMLSDP(LRML):
    """Minimise trace(A B) subject to log det A >= 0 (equations 17 and 18), with SCS."""

    def solve(self, cost: Matrix) -> Matrix:
        return np.linalg.cholesky(solve_programme(cost))


def solve_programme(cost: Matrix, tolerance: float = 1e-4) -> Matrix:
    """The optimal A for B = `cost`.

    SCS has no cone for log det. But log det A >= sum(t) exactly when, for some lower triangular Z,
    [[A, Z], [Z', diag(Z)]] is positive semidefinite and exp(t[i]) <= Z[i, i].
    """
    try:
        import scs
    except ImportError as error:
        raise MissingExtraError("lrml-sdp", "sdp") from error

    size = len(cost)
    if size > MOST_DIMENSIONS:
        raise TooLargeError(
            f"lrml-sdp takes up to {MOST_DIMENSIONS:,} dimensions, and these features have "
            f"{size:,}. lrml finds the same optimum at any size."
        )
    rows, columns = np.tril_indices(size)
    entries, steps = len(rows), np.arange(size)
    # The variables are the lower triangle of A, that of Z, and t.
    a, z, t = np.arange(entries), entries + np.arange(entries), 2 * entries + steps
    on_diagonal = rows == columns

    def place(row: Any, column: Any) -> Any:
        """SCS packs a lower triangle by columns, here after the row for sum(t) >= 0."""
        return 1 + column * (4 * size - column - 1) // 2 + row

    exponentials = 1 + size * (2 * size + 1) + 3 * steps
    # Each says which slacks get which variables, with what factor.
    coefficients: list[tuple[Any, Any, Any]] = [
        (0, t, 1),
        (place(rows, columns), a, np.where(on_diagonal, 1, np.sqrt(2))),
        (place(size + columns, rows), z, np.sqrt(2)),
        (place(size + steps, size + steps), z[on_diagonal], 1),
        (exponentials, t, 1),
        (exponentials + 2, z[on_diagonal], 1),
    ]
    slack, variable, value = (
        np.concatenate(part)
        for part in zip(*(np.broadcast_arrays(*c) for c in coefficients), strict=True)
    )
    problem = {
        "A": sparse.csc_array((-value, (slack, variable))),
        "b": np.zeros(slack.max() + 1),
        "c": np.zeros(variable.max() + 1),
    }
    problem["b"][exponentials + 1] = 1
    problem["c"][a] = cost[rows, columns] * np.where(on_diagonal, 1, 2)
    cones = {"l": 1, "s": [2 * size], "ep": size}
    answer = scs.solve(problem, cones, verbose=False, eps_abs=tolerance, eps_rel=tolerance)
    if answer["info"]["status_val"] != scs.SOLVED:
        raise InvalidInputError(f"The programme has no optimum: {answer['info']['status']}.")
    metric = np.empty_like(cost)
    metric[rows, columns] = metric[columns, rows] = answer["x"][a]
    return metric
