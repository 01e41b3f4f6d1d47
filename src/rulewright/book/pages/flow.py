"""The front page's section on the flow of play."""

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.flow import FLOW_GAMES, flow_diagram
from rulewright.book.nodes import figure, section


def flow(edition: Edition) -> nodes.section:
    say = edition.say
    caption = say(
        "Each box holds the moves that can be open at one time. The letters after a move name the boxes"
        " that can come next, as met in {games} simulated games.",
        games=FLOW_GAMES,
    )
    diagram, unmet = flow_diagram(edition)
    if unmet:
        caption += " " + say("These moves never came up: {moves}.", moves=", ".join(unmet))
    return section("flow", say("The flow of play"), figure(diagram, caption))
