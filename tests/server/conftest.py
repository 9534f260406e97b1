from tests.support.real_server_api import api  # noqa: F401
