"""What lies where in the memory that all native code shares. The addresses are the same for every game."""

from rulewright.compiler.layout import MOST_WORDS

_VALUE = 8 * MOST_WORDS

#: How much work the present call may still do.
FUEL = 0
#: The arguments of a unit, and before them one word that tells it which part of its work is wanted.
WANTED, ARGS = 8, 16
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
#: The rest is shared out among the modules.
MODULES = ROWS + ROWS_SIZE
PAGES = 1024
END = PAGES * 2**16

#: About a second's worth, counted in terms. A call that needs more is left to Python, where Ctrl-C can stop it.
FULL_TANK = 2**30
