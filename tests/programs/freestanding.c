/* A library that needs no headers, so that it can be built for any architecture. */
int elsewhere(int value);

static __attribute__((noinline)) int inner(int value)
{
	return elsewhere(value) * value + 7;
}

int outer(int value)
{
	return inner(value) + inner(value + 1);
}
