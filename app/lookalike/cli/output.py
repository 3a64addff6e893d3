"""Printing people's own text without letting it steer the terminal."""


def printable(text: str) -> str:
    """Control characters, such as a newline in a file name, become escapes."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
