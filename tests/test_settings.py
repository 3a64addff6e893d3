import pytest

from lookalike.errors import InvalidInputError
from lookalike.settings import load_settings


def test_an_admin_key_works_without_the_line_ending_of_its_file(start_service):
    service = start_service(admin_key="secret\r\n")
    assert service.send("GET", "status", key="secret").status_code == 200


@pytest.mark.parametrize("key", [" ", "clé"])
def test_an_admin_key_that_no_header_can_carry_is_refused(monkeypatch, key):
    monkeypatch.setenv("LOOKALIKE_ADMIN_KEY", key)
    with pytest.raises(InvalidInputError, match="LOOKALIKE_ADMIN_KEY"):
        load_settings()
