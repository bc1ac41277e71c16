/* As much of this header as a program needs to pause between its frames. */
#include <stdlib.h>
#include <unistd.h>
#define Sleep(milliseconds) usleep(1000 * (milliseconds))
