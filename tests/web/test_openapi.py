"""Generated requests must find no server error and no answer that is not described."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.support.api import ADMIN_KEY, bearer

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# A generated path could name any folder of this machine, and the samples take long.
LEFT_OUT = {"add_folder", "relocate_folder", "add_sample_images"}


def test_every_operation_answers_as_described(indexed, subtests, pytestconfig):
    indexed.log_session(1, {2: True})
    schema = schemathesis.openapi.from_dict(indexed.http.get("/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):
        if operation.definition.raw["operationId"] in LEFT_OUT:
            continue

        @given(operation.as_strategy())
        @settings(
            max_examples=pytestconfig.getoption("--examples"),
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def answers_as_described(case):
            response = case.call(app=indexed.http.app, headers=bearer(ADMIN_KEY))
            case.validate_response(response, checks=CHECKS)

        with subtests.test(operation.label):
            answers_as_described()
