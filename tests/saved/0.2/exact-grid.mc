[M2] (lifeboard)
#R R5,C0,M1,S34..58,B34..45,NM:P30,4
#N glider
#C The smallest spaceship: one cell diagonally in 4 generations.
#C Found by Richard K. Guy.
#C lifeboard grid=exact
1 1 0 1 0
1 0 0 0 1
1 0 0 1 1
2 0 0 1 0
2 0 2 0 3
3 0 0 0 5
3 0 0 4 0
4 6 7 0 0
