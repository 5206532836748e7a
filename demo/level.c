/* A plugin of the game. It is built twice, and the loader puts both at one address. */
#include "work.h"

void play(void)
{
	work(30);
}
