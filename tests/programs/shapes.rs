// Generic and inlined code inside a module, for comparing lines with other tools.
mod shapes {
    #[inline(never)]
    pub fn rank(areas: &mut [u64]) -> u64 {
        areas.sort_unstable_by_key(|area| area % 1009);
        areas.iter().fold(0, |sum, area| sum.rotate_left(3) ^ area)
    }
}

fn main() {
    let mut total = 0;
    for round in 0..400u64 {
        let mut areas: Vec<u64> = (0..10000u64).map(|i| (i + round) * 2654435761 >> 7).collect();
        total ^= shapes::rank(&mut areas);
    }
    println!("{}", total);
}
