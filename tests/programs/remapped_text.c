/* Moves a page of its own text to anonymous memory, and runs it in a grandchild. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

#define OWN_PAGE __attribute__((aligned(1 << 16), noinline, section(".text.moved")))

OWN_PAGE void hot(void)
{
	BURN(40);
}

OWN_PAGE void beyond(void)
{
}

int main(void)
{
	static char copy[1 << 16];
	const size_t size = (size_t)getpagesize();
	void *page = (void *)hot;

	memcpy(copy, page, size);
	if (mmap(page, size, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1,
		 0) != page)
		return 1;
	memcpy(page, copy, size);
	mprotect(page, size, PROT_READ | PROT_EXEC);
	__builtin___clear_cache(page, (char *)page + size);
	for (int generation = 0; generation < 2; generation++) {
		printf("%d ", getpid());
		fflush(stdout);
		if (fork())
			return wait(NULL) < 0;
	}
	printf("%d %p\n", getpid(), page);
	hot();
	return 0;
}
