/* For comparators. */
#pragma once

/* Below, at or above 0, for numbers of any one type. Each is evaluated twice. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
