[M2] (lifeboard)
#R Cycle
#C lifeboard needs the rule file Cycle.rule
1 1 0 0 0
1 0 0 2 0
1 0 0 0 1
2 0 0 3 2
2 1 3 0 0
3 0 0 4 0
3 5 0 0 0
4 0 6 0 7
