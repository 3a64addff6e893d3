"""Failures that users can act on. Each message is shown to them as it stands."""


class LookalikeError(Exception):
    pass


class InvalidInputError(LookalikeError, ValueError):
    pass


class UnusablePictureError(InvalidInputError):
    pass


class TooLargeError(InvalidInputError):
    pass


class NotFoundError(LookalikeError):
    pass


class ForbiddenError(LookalikeError):
    pass


class ConflictError(LookalikeError):
    """The request is sound, but the present state does not allow it."""


class UnavailableError(LookalikeError):
    """A model, a drive or an optional library is out of reach."""


class MissingExtraError(UnavailableError):
    def __init__(self, what: str, extra: str) -> None:
        super().__init__(
            f"{what} needs the {extra} extra. In Lookalike's clone, run: "
            f".venv/bin/pip install -c constraints.txt -e '.[{extra}]'"
        )
