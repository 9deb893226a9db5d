"""`dcg mcp-server`, through the SDK's own client."""

import asyncio

from mcp import Client, StdioServerParameters
from support.project import DCG


def test_a_session(project):
    project.write("a.sh", "\ngit reset --hard\n")

    async def session():
        server = StdioServerParameters(command=DCG, args=["mcp-server"], env=project.env, cwd=project.root)
        async with Client(server, read_timeout_seconds=120) as client:

            async def answer(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            async def refusal(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error
                return result.content[0].text

            tools = (await client.list_tools()).tools
            assert {tool.name: tool.input_schema["required"] for tool in tools} == {
                "check_command": ["command"],
                "scan_file": ["path"],
                "explain_pattern": ["rule_id"],
            }
            denied = await answer("check_command", command="git reset --hard")
            assert (denied["allowed"], denied["decision"], denied["rule_id"]) == (
                False,
                "deny",
                "core.git:reset-hard",
            )
            assert (await answer("check_command", command="git status"))["allowed"]
            assert not (
                await answer("check_command", command="ri -r guides", cwd="docs", shell="powershell")
            )["allowed"]
            assert "no such folder" in await refusal("check_command", command="ls", cwd="missing")

            assert [finding["line"] for finding in (await answer("scan_file", path="a.sh"))["findings"]] == [
                2
            ]
            assert "no file that dcg scans" in (await answer("scan_file", path="README.md"))["warnings"][0]
            assert "no such file" in await refusal("scan_file", path="missing.sh")

            rule = await answer("explain_pattern", rule_id="core.git:reset-hard")
            assert (rule["severity"], rule["mode"], rule["enabled"]) == ("high", "deny", True)
            assert not (await answer("explain_pattern", rule_id="strict_git:rebase"))["enabled"]
            assert "core.git:reset-hard?" in await refusal("explain_pattern", rule_id="core.git:resethard")

            project.configure('[policy.rules]\n"core.git:reset-hard" = "warn"\n')
            assert (await answer("check_command", command="git reset --hard"))["decision"] == "warn"

    asyncio.run(session())
    assert project.path("src/app.py").read_text() == "edited\n"
