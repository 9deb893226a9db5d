"""Continue, which loads hooks and never calls them."""

from dcg.agents.base import Adapter


class Agent(Adapter):
    name = "Continue"
    markers = ("CONTINUE_SESSION_ID",)
    programs = ("cn",)
    home = "~/.continue"
    unguarded = "It loads hooks but never calls them, so none is installed."
