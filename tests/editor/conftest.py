import itertools

import pytest
import pytest_asyncio
import pytest_lsp
from lsprotocol import types

from .client import COMMAND, Document


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("workspace").resolve()


def _client():
    client = pytest_lsp.make_test_lsp_client()
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
    return client


@pytest_lsp.fixture(scope="session", config=pytest_lsp.ClientServerConfig(COMMAND, client_factory=_client))
async def client(lsp_client: pytest_lsp.LanguageClient, workspace):
    """One server for all the tests, as for a day's work."""
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities, root_uri=workspace.as_uri()))
    yield
    await lsp_client.shutdown_session()


_numbers = itertools.count()


@pytest.fixture
def folder(workspace):
    """A repository of its own, so that no test finds another's main file."""
    folder = workspace / f"notes {next(_numbers)} é"
    (folder / ".git").mkdir(parents=True)
    return folder


@pytest_asyncio.fixture(loop_scope="session")
async def edit(client, folder):
    """Opens a text, which need not be on disk."""
    opened = []

    def opening(text, name="notes.tex", language="latex"):
        opened.append(Document(client, name if ":" in name else (folder / name).as_uri(), text, language))
        return opened[-1]

    yield opening
    for document in opened:
        document.close()
