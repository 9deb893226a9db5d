"""`dcg mcp-server`."""

from importlib.util import find_spec

import click

from dcg.cli.options import Setup, pass_setup
from dcg.errors import DcgError


@click.command("mcp-server")
@pass_setup
def command(setup: Setup) -> None:
    """Serve check_command, scan_file and explain_pattern over MCP, on stdin and stdout.

    The tools only advise: it is the hook that stops a command.

    \b
    Example:
      claude mcp add dcg -- dcg mcp-server
    """
    if find_spec("mcp") is None:
        raise DcgError("the MCP SDK is missing; install dcg again with its `mcp` extra")
    from dcg.cli.mcp_tools import make_server

    make_server(setup).run("stdio")
