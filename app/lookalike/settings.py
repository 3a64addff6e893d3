"""Configuration, read from LOOKALIKE_* environment variables."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from lookalike.errors import InvalidInputError
from lookalike.features import FEATURES

ALWAYS_ON = "classic"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LOOKALIKE_", env_ignore_empty=True, frozen=True)

    data_dir: Path = user_data_path("lookalike", appauthor=False)
    database_url: str | None = None
    cluster: str | None = None
    features: Annotated[tuple[str, ...], NoDecode] = (ALWAYS_ON, "dinov2")
    model_dir: Path | None = None
    admin_key: SecretStr | None = None
    public: bool = False
    retrain_after: int = Field(default=25, ge=0)
    rescan_seconds: float = Field(default=600, ge=0)
    root_path: str = Field(default="", pattern=r"^(/[\w.~-]+)*$")

    @field_validator("data_dir", "model_dir")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().resolve()

    @field_validator("admin_key")
    @classmethod
    def _fit_for_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key is None:
            return None
        text = key.get_secret_value().strip()
        if not (text and text.isascii() and text.isprintable()):
            raise ValueError("a key takes only ASCII letters, digits and punctuation")
        return SecretStr(text)

    @field_validator("features", mode="before")
    @classmethod
    def _known_features(cls, value: str | tuple[str, ...]) -> tuple[str, ...]:
        names = value.lower().replace(",", " ").split() if isinstance(value, str) else value
        for name in names:
            if name not in FEATURES:
                raise ValueError(f"there is no feature {name!r}; choose from {', '.join(FEATURES)}")
        return tuple(dict.fromkeys([ALWAYS_ON, *names]))


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = (f"LOOKALIKE_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise InvalidInputError("\n".join(problems)) from None
