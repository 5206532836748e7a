/* Without frame pointers, one of these pointers to data lies where the kernel looks for a frame. */
#include <stdint.h>

static uint64_t lanes[6][2];
static volatile long turns = 20000;

__attribute__((noinline)) void mix(volatile uint64_t *lane)
{
	for (int i = 0; i < 1000; i++)
		lane[i % 2] = lane[i % 2] * 6364136223846793005U + 1;
}

/* Through a pointer, so that the compiler must keep its own in registers that a call preserves. */
static void (*volatile step)(volatile uint64_t *) = mix;

__attribute__((noinline)) void walk(uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d, uint64_t *e,
				    uint64_t *f)
{
	while (turns--) {
		step(a);
		step(b);
		step(c);
		step(d);
		step(e);
		step(f);
	}
}

int main(void)
{
	walk(lanes[0], lanes[1], lanes[2], lanes[3], lanes[4], lanes[5]);
	return 0;
}
