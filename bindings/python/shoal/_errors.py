"""What Shoal raises, and what it warns of."""


class Error(Exception):
    """The machine or its driver failed, or a step was refused. It is also the base of InputError."""

    __module__ = "shoal"


class InputError(Error, ValueError):
    """A scene, a file or an argument is wrong. The world is as it was."""

    __module__ = "shoal"


class InputTypeError(InputError, TypeError):
    """An argument has the wrong type."""

    __module__ = "shoal"


class InputWarning(UserWarning):
    """Input is valid, but will not do what was meant; or `crowds = sample` has taken effect."""

    __module__ = "shoal"
