[M2] (lifeboard)
#R B0123478/S01234678:T10,10
#N glider
#C The smallest spaceship: one cell diagonally in 4 generations.
#C Found by Richard K. Guy.
#C lifeboard B0=literal
$$$$$$*$*$
$$$$$.......*$$......**$
4 2 1 0 0
