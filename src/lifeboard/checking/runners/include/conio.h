/* As much of this header as a program needs to wait for a key, and to clear the screen. */
#include <stdio.h>
#define getch getchar
#define _getch getchar
#define kbhit() 0
#define _kbhit() 0
#define clrscr() printf("\033[H\033[2J")
