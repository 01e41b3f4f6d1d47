"""One whole game, to step through."""

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import figure, folded, paragraph, section, stepper
from rulewright.book.pages.common import move_list, played_with
from rulewright.book.sample import sample_game
from rulewright.pictures.position import lay_out
from rulewright.pictures.svg import draw


def game(edition: Edition) -> nodes.section:
    say, rules, words = edition.say, edition.rules, edition.words
    sample = sample_game(edition)
    layouts = [lay_out(rules, each, words) for each in sample.states]
    winners = rules.winners(sample.states[-1])
    if winners is not None:
        end = say(
            "The game is over. Won by: {winners}.",
            winners=words.listed([words.player(words.players[each]) for each in sorted(winners)]),
        )
    else:
        end = say("The game stops here, unfinished.")
    frames = []
    for index, layout in enumerate(layouts):
        move = sample.moves[index - 1] if index else None
        rule = (
            edition.spec.actions[move.action].rule
            if move
            else edition.spec.effects[edition.spec.opening].rule
        )
        assert rule is not None
        count = say("Move {move} of {moves}", move=index, moves=len(sample.moves))
        frames.append(
            {
                "count": count,
                "move": edition.move(words, move) if move else edition.rule_title(rule),
                "rule": f"{edition.numbers[rule]} {edition.text(f'rule {rule}', edition.spec.rules[rule].text)}",
                "svg": draw(layout, words, title=edition.title, against=layouts[max(index - 1, 0)]),
            }
        )
    frames[-1]["rule"] = end
    stills = sorted({(len(frames) - 1) * quarter // 4 for quarter in range(1, 5)})
    labels = {
        "first": say("Start"),
        "back": say("Back"),
        "next": say("Next"),
        "last": say("End"),
        "slider": say("Move"),
    }
    hint = say("Use the buttons, the slider or the arrow keys. Spaces that have just changed are outlined.")
    origin = say("This game was played to show the rules, and not to show good play.")
    if sample.is_random:
        origin = say("The moves of this game were chosen at random. It shows the rules, and not good play.")
    return section(
        "game",
        say("A whole game"),
        paragraph(origin),
        played_with(edition, edition.rules),
        stepper(
            "",
            # Without the move before it, a still has no changes to outline.
            *(
                figure(draw(layouts[each], words, title=edition.title), frames[each]["count"])
                for each in stills
            ),
            frames=frames,
            labels=labels,
            hint=hint,
        ),
        folded(say("All moves"), move_list(edition, rules, sample.moves), paragraph(end))
        if sample.moves
        else None,
    )
