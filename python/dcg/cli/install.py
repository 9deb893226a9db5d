"""`dcg install` and `dcg uninstall`."""

from pathlib import Path

import click

from dcg import agents
from dcg.cli.install_offers import offer_replay, recover_option, set_recovery
from dcg.cli.setting_up import Dialogue, change_options, named_agents, plan_removal
from dcg.setup.plan import Plan
from dcg.setup.registration import Registration
from dcg.setup.workspace import Workspace

project_option = click.option(
    "--project", is_flag=True, help="In this project's settings, which can be committed."
)


@click.command()
@change_options
@project_option
@recover_option
@click.option("--force", is_flag=True, hidden=True, expose_value=False, help="An entry is always replaced.")
def install(named: tuple[str, ...], dry_run: bool, yes: bool, project: bool, recover: bool | None) -> None:
    """Register the hook with the agents on this machine, and prove that it denies.

    \b
    Example:
      dcg install --agent codex --dry-run
    """
    dialogue, workspace, plan = Dialogue(yes, dry_run), Workspace(), Plan()
    chosen = dialogue.choose(named, workspace.root if project else None)
    wanted = [Registration(agent, workspace.root, project) for agent in chosen]
    planned = dialogue.plan_hooks(plan, wanted)
    if recover is not None:
        set_recovery(plan, workspace.locations, recover)
    if dialogue.carry_out(plan, unattended=True):
        dialogue.activate(workspace, planned)
        dialogue.prove(workspace, planned)
        offer_replay(dialogue)
    dialogue.finish()


@click.command()
@change_options
@project_option
@click.option("--purge", is_flag=True, help="Also delete your dcg config, history and snapshots.")
def uninstall(named: tuple[str, ...], dry_run: bool, yes: bool, project: bool, purge: bool) -> None:
    """Take the hook out of the agents' settings. Without --purge, your dcg config and history stay.

    \b
    Example:
      dcg uninstall --agent claude
    """
    if purge and (named or project):
        raise click.UsageError("--purge deletes what all agents share, so it takes no --agent or --project")
    dialogue, workspace, plan = Dialogue(yes, dry_run), Workspace(), Plan()
    chosen = named_agents(named) or agents.adapters()
    plan_removal(plan, [Registration(agent, workspace.root, project) for agent in chosen])
    if purge and not plan.faults:
        locations = workspace.locations
        for folder in (*locations.config_dirs, locations.state_dir, locations.cache_dir):
            plan.delete_folder(Path(folder))
    elif purge:
        dialogue.say("A hook may be left in place, so your config and history are kept.", "yellow")
    if dialogue.carry_out(plan, unattended=True) and not project:
        plan_removal(left := Plan(), [Registration(agent, workspace.root, True) for agent in chosen])
        if left:
            dialogue.say("This project has hooks of its own; `dcg init --undo` removes them.")
    dialogue.finish()
