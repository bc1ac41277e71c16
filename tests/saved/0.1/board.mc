[M2] (lifeboard)
#R B36/S23:P12,8
#G 3
#N glider
#C The smallest spaceship: one cell diagonally in 4 generations.
#C Found by Richard K. Guy.
#C lifeboard edge=alive
*.*.*$****$..*$
...*.***$....*$.......*$
$$$.....***$....****$...*.**$..***..*$..***$
$$$***$****$..*.*$...***$**.***$
4 3 4 2 1
