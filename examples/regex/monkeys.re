# How much Hamlet does a monkey type? Each pattern is a program, and gets traces of its own.
seed 1601
pieces to_ be_ or_ not_ that_ is_ the_ question_
text 400000
rounds 4
count to\sbe
count to\sbe\sor\snot
count to\sbe\sor\snot\sto\sbe
count (that|be)\sis\s(not\s)*the\squestion
