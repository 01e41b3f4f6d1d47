"""What lies where in the memory that all native code shares. The addresses are the same for every game."""

from rulewright.compiler.layout import MOST_WORDS, mask_width
from rulewright.semantics.interpreter import MAX_DOMAIN

_VALUE = 8 * MOST_WORDS

#: How much work the present call may still do.
FUEL = 0
#: The arguments of a unit, and before them one word that tells it which part of its work is wanted.
WANTED, ARGS = 8, 16
#: The bits of that word. The ranges of chance are spelt out, as they must be if one of its moves is to be drawn.
SPELT_OUT = 0
#: The move whose points are asked for is legal, and so is to be made.
IS_LEGAL = 1
RESULT = ARGS + 2 * _VALUE
#: The state that formulas read and that effects change, and the one that `after` stands for in a claim.
NOW, AFTER = RESULT + _VALUE + 1024, RESULT + 2 * _VALUE + 2048
#: The parameters and readings that are not folded into the code.
SETTINGS = AFTER + _VALUE
#: What a search is told, and what it has to report.
ORDERS, REPORT = 2**21, 2**22
REPORT_SIZE = 2**21
#: The list of legal moves.
ROWS = REPORT + REPORT_SIZE
ROWS_SIZE = 40 * 2**20
#: For a search in depth over the largest board.
STACK = ROWS + ROWS_SIZE
#: The rest is shared out among the modules.
MODULES = STACK + 8 * MAX_DOMAIN * (1 + mask_width(MAX_DOMAIN))
PAGES = 1200
END = PAGES * 2**16

#: About a second's worth, counted in statements. A call that needs more is left to Python, where Ctrl-C can stop it.
FULL_TANK = 2**31
