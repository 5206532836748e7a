// Templates, lambdas and several levels of inlining, for comparing lines with other tools.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <map>
#include <string>
#include <vector>

namespace shapes
{
template <typename T> struct Box {
	T width, height;

	T area() const
	{
		return width * height;
	}
};

__attribute__((noinline)) long rank(std::vector<Box<long>> &boxes)
{
	std::sort(boxes.begin(), boxes.end(),
		  [](const Box<long> &a, const Box<long> &b) { return a.area() < b.area(); });
	return boxes.front().area();
}
} // namespace shapes

namespace
{
__attribute__((noinline)) long tally(const std::vector<shapes::Box<long>> &boxes)
{
	std::map<std::string, long> areas;

	for (const auto &box : boxes)
		areas[std::to_string(box.width % 97)] += box.area();
	return areas.size();
}
} // namespace

int main()
{
	unsigned long seed = 1;
	long total = 0;

	while (std::clock() < CLOCKS_PER_SEC / 8) {
		std::vector<shapes::Box<long>> boxes;

		for (int i = 0; i < 5000; i++) {
			seed = seed * 6364136223846793005 + 1442695040888963407;
			boxes.push_back({ long(seed >> 50), long(seed >> 20 & 1023) });
		}
		total += shapes::rank(boxes) + tally(boxes);
	}
	std::printf("%ld\n", total);
}
