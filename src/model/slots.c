#include "config.h"

#include "model/slots.h"

/* Numbers take seven bits of a byte, and the eighth says that more follow. */
enum {
	BITS = 7,
	MORE = 1 << BITS,
};

static inline uint8_t *put_number(uint8_t *out, uint64_t number)
{
	for (; number >= MORE; number >>= BITS)
		*out++ = number | MORE;
	*out = number;
	return out + 1;
}

static inline uint64_t take_number(const uint8_t **packed)
{
	uint64_t number = 0;

	for (unsigned shift = 0;; shift += BITS) {
		const uint8_t byte = *(*packed)++;

		number |= (uint64_t)(byte % MORE) << shift;
		if (byte < MORE)
			return number;
	}
}

size_t slots_pack(const struct node *node, unsigned first, unsigned count, uint8_t *out)
{
	uint64_t bits = UINT64_C(1) << 63;
	uint64_t before = 0;
	uint8_t *at = out;

	for (unsigned i = first; i < first + count; i++)
		bits |= node->start[i] | node->end[i];

	const unsigned zeros = *at++ = __builtin_ctzll(bits);

	for (unsigned i = first; i < first + count; before = node->end[i++]) {
		at = put_number(at, (node->end[i] - before) >> zeros);
		at = put_number(at, (node->end[i] - node->start[i]) >> zeros);
		at = mempcpy(at, &node->map[i], sizeof(map_id));
	}
	return at - out;
}

void slots_unpack(const uint8_t *packed, struct node *node, unsigned first, unsigned count)
{
	const unsigned zeros = *packed++;
	uint64_t end = 0;

	for (unsigned i = first; i < first + count; i++) {
		node->end[i] = end += take_number(&packed) << zeros;
		node->start[i] = end - (take_number(&packed) << zeros);
		memcpy(&node->map[i], packed, sizeof(map_id));
		packed += sizeof(map_id);
	}
}
